"""What a PDF may cost."""

MAX_BYTES = 50_000_000
MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 100_000
"""Some ten times a page of the smallest print."""
MAX_MEMORY = 1_000_000_000
READING_SECONDS = 120
DRAWING_SECONDS = 20
