"""A served page -> what its scripts make of it, in a Chromium that has no network of its own.

Only this package needs the `browser` extra.
"""
