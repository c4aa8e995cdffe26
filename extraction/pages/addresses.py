"""A text that is nothing but addresses stands for the pages at them."""

import re

from extraction.errors import SourceError
from extraction.limits import MAX_ITEM_PAGES

# As a spreadsheet saves one column: perhaps in quotes, and with the separators of empty columns.
_ADDRESS = re.compile(r"""[\s,;]*["']?(https?://[^\s"]+?)["']?[\s,;]*""", re.IGNORECASE)
_EMPTY = re.compile(r"""[\s,;"]*|\s*#.*|sep=.|```\w*""")
_MAX_HEAD = 2
"""A title and a header may stand above them."""
_ADDRESSES_TO_A_STRAY = 4


def addresses_in(text: str) -> tuple[tuple[str, ...], str]:
    """Each once, in order, and a note on the other lines. Nothing unless nearly all lines are addresses."""
    found: dict[str, None] = {}
    head, strays = 0, []
    for number, line in enumerate(text.splitlines(), 1):
        if address := _ADDRESS.fullmatch(line):
            found[address[1]] = None
        elif _EMPTY.fullmatch(line):
            continue
        elif found:
            strays.append(number)
        elif (head := head + 1) > _MAX_HEAD:
            break
    if len(found) < max(2, _ADDRESSES_TO_A_STRAY * len(strays)):
        return (), ""
    if len(found) > MAX_ITEM_PAGES:
        raise SourceError(
            f"It has {len(found):,} addresses; the limit is {MAX_ITEM_PAGES:,}. Split it in two."
        )
    if not strays:
        return tuple(found), ""
    others = f" and {len(strays) - 1:,} more" * (len(strays) > 1)
    return tuple(found), f"No address was found on line {strays[0]:,}{others}."
