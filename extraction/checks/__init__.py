"""What to warn the user of, and what to ask next."""
