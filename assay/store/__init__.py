"""The database: results, citations, and the memo that makes reruns free."""
