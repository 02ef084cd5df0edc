"""Everything that starts a flow: the command line, the server and schedules."""
