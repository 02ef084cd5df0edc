"""A report by email: the PDF attached, and its first page as the body."""
