"""One module a command. Each imports what it needs when it runs, so the command line starts quickly."""
