"""Who is reading: their background, the marks they left, and what follows from both."""
