"""Writing: the report's parts, its glossary, the review for completeness, and the edit of the whole."""
