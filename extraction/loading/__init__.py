"""Sources to pages that have lists, each joined with its next pages."""
