"""Runs jobs while their processes and servers are killed, and checks that nothing is lost."""
