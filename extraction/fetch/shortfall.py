"""What a rendered page's scripts failed to load.

It is kept in a comment that opens the copy, so that it goes wherever the copy goes. A page cannot forge
one, since its own comments are not copied.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from extraction.types import Snapshot

_COMMENT = re.compile(rb"<!-- not loaded: ([0-9a-f,]*) note: ([!-~]*) -->")


class Shortfall(NamedTuple):
    requests: frozenset[str] = frozenset()
    """Digests of those that failed."""
    note: str = ""
    """For the user, where the list may be cut short."""
    page_count: int = 1
    goes_on: bool = False
    """Both as a Page's."""

    def as_comment(self) -> bytes:
        if not self.requests:
            return b""
        return f"<!-- not loaded: {','.join(sorted(self.requests))} note: {quote(self.note)} -->".encode()


def shortfall_of(snapshot: Snapshot | None) -> Shortfall:
    found = _COMMENT.match(snapshot.body) if snapshot and snapshot.is_rendered else None
    if not found:
        return Shortfall()
    return Shortfall(frozenset(found[1].decode().split(",")), unquote(found[2].decode()))
