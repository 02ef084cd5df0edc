"""Writing: the report's parts, its glossary, and the review for completeness."""
