"""Projects and their runs: the models, and the operations on them."""
