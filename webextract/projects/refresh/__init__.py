"""Fetching a project's sources again, and following what has changed."""
