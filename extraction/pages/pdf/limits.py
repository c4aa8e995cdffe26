"""What a PDF may cost."""

MAX_BYTES = 50_000_000
MAX_PAGES = 500
MAX_CHARACTERS = 1_500_000
"""A dense table of this size takes about half the time and two thirds of the memory below."""
MAX_MEMORY = 1_000_000_000
READING_SECONDS = 120
DRAWING_SECONDS = 20
