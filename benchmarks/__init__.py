"""Measurements on a labelled corpus. Each takes the corpus's path as an argument."""
