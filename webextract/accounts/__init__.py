"""Signing in, API tokens, and limits on the rate of both."""
