"""Assembly: checked prose and computed facts, put together as a report and its metadata."""
