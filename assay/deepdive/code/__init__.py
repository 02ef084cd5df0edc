"""Reading a repository without running it: outlines, search, defaults and the scan for hidden details."""
