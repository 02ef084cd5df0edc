"""The deep dive's report: its tree, and its files."""
