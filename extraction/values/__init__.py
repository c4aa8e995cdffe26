"""Words, and whether two values are the same."""
