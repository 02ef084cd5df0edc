"""What the three reports share."""
