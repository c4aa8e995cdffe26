"""From the records of all sources to each record's fields. `methods` has the ways to get there."""
