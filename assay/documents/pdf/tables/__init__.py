"""Tables: `regions` finds where they stand, and `grid` reads one from its words and rules."""
