"""Claims about where a column's value stands in a record, with a file for each origin."""
