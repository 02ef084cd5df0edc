"""One report tree, set as Markdown, HTML or PDF."""
