"""A release's own reports: where to look for them, and how to tell them from other papers."""
