"""A text that is nothing but addresses stands for the pages at them."""

import re

from extraction.types import MAX_ITEM_PAGES, SourceError

# As a spreadsheet saves one column: perhaps in quotes, and with the separators of empty columns.
_ADDRESS = re.compile(r"""[\s,;]*["']?(https?://[^\s"]+?)["']?[\s,;]*""", re.IGNORECASE)
_EMPTY = re.compile(r"""[\s,;"]*|\s*#.*|sep=.""")
_MAX_HEAD = 2
"""A title and a header may stand above them."""


def addresses_in(text: str) -> tuple[str, ...]:
    """Each once, in order. Nothing unless there are several, and all lines but the first few have one."""
    lines = (line for line in text.splitlines() if not _EMPTY.fullmatch(line))
    found: dict[str, None] = {}
    for number, line in enumerate(lines):
        if address := _ADDRESS.fullmatch(line):
            found[address[1]] = None
        elif found or number >= _MAX_HEAD:
            return ()
    if len(found) > MAX_ITEM_PAGES:
        raise SourceError(
            f"It has {len(found):,} addresses; the limit is {MAX_ITEM_PAGES:,}. Split it in two."
        )
    return tuple(found) if len(found) > 1 else ()
