"""A column's type: the one place that parses, compares, sorts and formats values."""
