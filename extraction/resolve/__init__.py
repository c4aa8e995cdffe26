"""Data fusion: from each record's fields to the merged table."""
