"""From each record's fields to the merged table."""
