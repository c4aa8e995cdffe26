"""Column matching: which slot, or part of one, is which column on a source that holds no example."""
