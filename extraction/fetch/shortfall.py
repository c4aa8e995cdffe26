"""How far a rendered page's list was read, and what its scripts failed to load.

It is kept in a comment that opens the copy, so that it goes wherever the copy goes. A page cannot forge
one, since its own comments are not copied.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from extraction.types import Snapshot

# Copies of release 0.1 end after the note.
_COMMENT = re.compile(
    rb"<!-- not loaded: ([0-9a-f,]*) note: ([!-~]*)(?: pages: (\d{1,3}) goes on: (yes|no))? -->"
)


class Shortfall(NamedTuple):
    requests: frozenset[str] = frozenset()
    """Digests of those that failed."""
    note: str = ""
    """For the user, where the list may be cut short."""
    page_count: int = 1
    goes_on: bool = False
    """Both as a Page's."""

    def as_comment(self) -> bytes:
        if self == Shortfall():
            return b""
        return (
            f"<!-- not loaded: {','.join(sorted(self.requests))} note: {quote(self.note)} "
            f"pages: {self.page_count} goes on: {'yes' if self.goes_on else 'no'} -->"
        ).encode()


def shortfall_of(snapshot: Snapshot | None) -> Shortfall:
    found = _COMMENT.match(snapshot.body) if snapshot and snapshot.is_rendered else None
    if not found:
        return Shortfall()
    requests = frozenset(filter(None, found[1].decode().split(",")))
    return Shortfall(requests, unquote(found[2].decode()), int(found[3] or 1), found[4] == b"yes")
