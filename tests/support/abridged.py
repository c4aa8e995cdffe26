"""A list on which one correction teaches: titles are read with their note, until one is marked without."""

from tests.support.pages import BOOKS, bullets

ABRIDGED = [(f"{title} [abridged]", author, year) for title, author, year in BOOKS[8:]]


def serve_abridged(site):
    return site.page("/noted", bullets([*BOOKS[:8], *ABRIDGED], '<span class="title">{}</span> – {}, {}'))
