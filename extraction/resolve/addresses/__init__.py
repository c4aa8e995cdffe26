"""Columns that hold the address of a record's link or image. They are filled after its text is read."""
