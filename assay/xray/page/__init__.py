"""An X-Ray as a report tree with a few more kinds of block, and that tree as HTML or Markdown."""
