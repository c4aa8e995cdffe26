"""The copies that one visit takes of a page, and what each adds to those before it."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from extraction.fetch.buttons import CONTROL
from extraction.fetch.rendering.copies import DIGITS, Copy, Key
from extraction.fetch.rendering.merging import ListFinder, Merged, merge

# Fewer values than this are a notice or a counter.
_FEW_VALUES = 3
_MARK = re.compile(rf' {CONTROL}="\d+"')
# In a copy, only data is in scripts, and page.js leaves no "<" in it.
_DATA = re.compile(r"<script\b[^<>]*>[^<]*</script>")


class Difference(NamedTuple):
    gains: bool
    """Whether it has records that no copy had."""
    loses: bool
    """Whether records of the copy before have gone."""
    is_unlike: bool
    """Whether something else has taken the list's place."""
    is_slight: bool = False
    """Whether so little is new that it may be a notice which holds the place of records."""
    continues: bool = False
    """Whether what is new stands where the records before it did."""


class Collection:
    def __init__(self, first: Copy) -> None:
        self.newest = first
        self._seen = Counter(first.counts)
        self._finder = ListFinder()
        self._restless: set[Key] = set()
        self._earlier: list[tuple[bytes, str]] = []
        """Compressed, those with records that the next one lacks, and the control pressed in each."""
        self._data = dict.fromkeys(_DATA.findall(first.html))

    def ignore(self, places: set[Key]) -> None:
        """What comes and goes there by itself, as in a ticker, is no part of the list."""
        self._restless |= places

    def difference(self, copy: Copy, *, was_pressed: bool = False) -> Difference:
        old = self.newest
        # After a press, the same names with other numbers may be the next week's or the next year's.
        if not was_pressed and _is_update(old, copy):
            return Difference(gains=False, loses=False, is_unlike=False)
        fresh = [n for n in copy.beyond(self._seen) if copy.places[n] not in self._restless]
        gone = [n for n in old.beyond(copy.counts) if old.places[n] not in self._restless]
        lost = [n for n in gone if old.places[n] in old.listed]
        continues = any(copy.places[n] in old.listed for n in fresh)
        if len(lost) >= _FEW_VALUES and not continues:
            return Difference(gains=False, loses=True, is_unlike=len(fresh) >= _FEW_VALUES)
        # A page may show one record at a time, whose fields then have a place each.
        wordings = {DIGITS.sub("", value) for value in old.values}
        worded = sum(DIGITS.sub("", copy.values[n]) not in wordings for n in fresh)
        gains = continues or any(copy.places[n] in copy.listed for n in fresh) or worded > 1
        is_swapped = gains and not continues and len(gone) >= min(len(fresh), _FEW_VALUES)
        loses = (bool(lost) or is_swapped) and not _has_grown(old, copy)
        is_slight = len({copy.values[n] for n in fresh}) < _FEW_VALUES
        return Difference(gains, loses, is_unlike=False, is_slight=is_slight, continues=continues)

    def add(self, copy: Copy, difference: Difference, pressed: str = "") -> None:
        """`pressed` is the control of the newest copy that led to this one."""
        if difference.gains:
            self._finder.compare(self.newest, copy)
            if difference.loses:
                self._earlier.append((zlib.compress(self.newest.html.encode(), 1), pressed))
        elif difference.loses:
            return
        self.newest = copy
        self._seen |= copy.counts
        self._data |= dict.fromkeys(_DATA.findall(copy.html))

    def document(self, limit: int) -> Merged:
        """One page with all records, and as much of the copies' data as fits in `limit` bytes."""
        html, is_whole = self.newest.html, True
        if self._earlier:
            html, is_whole = merge(self._finder.best(), self._copies(), limit)
        html = _MARK.sub("", html)
        present = set(_DATA.findall(html))
        data = "".join(script for script in self._data if script not in present)
        if len(html.encode()) + len(data.encode()) <= limit:
            html = html.replace("</head>", f"{data}</head>", 1)
        return Merged(html, is_whole)

    def _copies(self) -> Iterator[tuple[Copy, str]]:
        for packed, pressed in self._earlier:
            yield Copy(zlib.decompress(packed).decode()), pressed
        yield Copy(self.newest.html), ""


def _is_update(old: Copy, new: Copy) -> bool:
    """Whether only numbers have changed, among names that stayed, as live prices do."""
    if old.places != new.places:
        return False
    changed = [n for n, value in enumerate(new.values) if value != old.values[n]]
    if not changed or any(_letters(old.values[n]) != _letters(new.values[n]) for n in changed):
        return False
    if len(changed) < _FEW_VALUES:
        return True
    # Records that differ in their numbers alone have no such names between them.
    wordings = Counter(map(_letters, new.values))
    between = (n for n in range(changed[0], changed[-1]) if new.places[n] in new.listed)
    return sum(wordings[_letters(new.values[n])] == 1 for n in between) > 1


def _letters(value: str) -> str:
    return "".join(filter(str.isalpha, value))


def _has_grown(old: Copy, new: Copy) -> bool:
    """Whether the records stay and more follow, although a value such as "5 minutes ago" has changed."""
    before, after = _columns(old), _columns(new)
    # The fullest, so that a menu has no say. Values that all differ tell the records from others.
    longest = max((len(values) for place, values in before.items() if values != after.get(place)), default=0)
    return any(
        2 * len(values) > longest
        and len(set(values)) == len(values) > 1
        and len(later := after.get(place, [])) > len(values)
        and later[: len(values)] == values
        and not all(DIGITS.fullmatch(value.strip(".#")) for value in values)  # each page may count from 1
        for place, values in before.items()
    )


def _columns(copy: Copy) -> dict[tuple[str, str], list[str]]:
    columns: dict[tuple[str, str], list[str]] = {}
    for place, value in zip(copy.places, copy.values, strict=True):
        columns.setdefault(place, []).append(value)
    return columns
