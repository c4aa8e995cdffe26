"""Copies whose records took each other's place -> one document that has them all, once each and in order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from extraction.fetch.buttons import CONTROL
from extraction.fetch.rendering.copies import DIGITS, Branch, Copy, Key

# What these hold are the fields of one record.
_RECORDS = ("tr", "li")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# "Previous", "Next" and "Page 2 of 9" have fewer; a group of records has more.
_PAGER_LETTERS = 60
_GAP = "webextract-records"


class _Change:
    """How much of each branch another copy lacks."""

    def __init__(self, copy: Copy, other: Copy) -> None:
        self.copy = copy
        own, theirs = copy.counts, other.counts
        shares = (max(0, 1 - theirs[value] / own[value]) for value in copy.values)
        self._sums = [0.0, *accumulate(shares)]
        self.heaviest: dict[Key, Branch] = {}
        for branch in copy.branches:
            if self.of(branch) > self.of(self.heaviest.setdefault(branch.key, branch)):
                self.heaviest[branch.key] = branch

    def of(self, branch: Branch) -> float:
        return self._sums[branch.last] - self._sums[branch.first]

    def _places(self, branch: Branch) -> set[Key]:
        changed = (n for n in range(branch.first, branch.last) if self._sums[n + 1] > self._sums[n])
        return {self.copy.places[n] for n in changed}

    def widened(self, key: Key) -> Key:
        """Where the records stand in several groups, the element around all of those."""
        branch = self.heaviest[key]
        places = self._places(branch)
        while parent := branch.parent:
            twins = (each for each in parent.children if each is not branch and each.key[0] == branch.key[0])
            if any(2 * len(self._places(twin) & places) > len(places) for twin in twins):
                key = parent.key
            branch = parent
        return key


class ListFinder:
    """Finds the element whose children come and go."""

    def __init__(self) -> None:
        self._votes: Counter[Key] = Counter()
        self._wider: dict[Key, Key] = {}

    def compare(self, old: Copy, new: Copy) -> None:
        sides = _Change(old, new), _Change(new, old)

        def spread(key: Key) -> float:
            # Less the largest child, so that a mere wrapper of the list gets nothing for it.
            weights = [side.of(child) for side in sides for child in side.heaviest[key].children]
            return sum(weights) - max(weights, default=0)

        keys = [key for key in sides[0].heaviest if key in sides[1].heaviest]
        # The innermost of equals.
        key = max((key for key in reversed(keys) if key[0].rpartition("/")[2] not in _RECORDS), key=spread)
        self._votes[key] += round(spread(key)) + 1
        wider = [self._wider.get(key, key), *(side.widened(key) for side in sides)]
        self._wider[key] = min(wider, key=lambda each: len(each[0]))

    def best(self) -> Key:
        return self._wider[self._votes.most_common(1)[0][0]]


class _Entry(NamedTuple):
    """A child of the list's element: a record, a piece of one, or a part of the frame such as a pager."""

    html: str
    values: tuple[str, ...]
    kind: tuple[str, str, frozenset[str]]
    is_pager: bool

    @property
    def wording(self) -> str:
        return DIGITS.sub("", "".join(self.values))


class Merged(NamedTuple):
    html: str
    is_whole: bool


def merge(key: Key, copies: Iterable[tuple[Copy, str]], limit: int) -> Merged:
    """The last copy, with the records of all in its element `key`, as far as `limit` bytes go.

    Each copy comes with the control that was pressed in it, if any.
    """
    pairs = iter(copies)
    copy, pressed = next(pairs)
    second, second_pressed = next(pairs)
    holder = _holder(key, copy, second, ())
    shown = _entries(copy, holder, pressed)
    kept: list[_Entry] = []
    repeats: set[int] = set()
    fields: set[Key] = set()
    found: dict[Key, set[str]] = {}
    following: tuple[Copy, str] | None = second, second_pressed
    size, is_whole = 0, True
    while following:
        new, pressed = following
        for place, value in zip(copy.places, copy.values, strict=True):
            found.setdefault(place, set()).add(value)
        new_holder = _holder(key, new, copy, shown)
        coming = _entries(new, new_holder, pressed)
        trailing = _frame(shown, coming)[1]
        leaving = [entry for n, entry in enumerate(shown) if n not in repeats and n not in trailing]
        size += sum(len(entry.html.encode()) for entry in leaving)
        if not new_holder or size + len(new.html.encode()) > limit:
            is_whole = False
            break
        if holder:
            fields |= _fields(copy, holder, trailing)
        kept += leaving
        repeats = _repeats(coming, shown)
        copy, holder, shown, following = new, new_holder, coming, next(pairs, None)
    if not holder:
        return Merged(copy.html, False)
    kept += [entry for n, entry in enumerate(shown) if n not in repeats]
    # Whatever stood like a record's field must be there, or the wrong element was taken for the list.
    present = set(copy.values).union(*(entry.values for entry in kept))
    missing = {DIGITS.sub("", value) for place in fields for value in found[place] - present}
    is_whole &= len(missing) <= 1  # a counter may stand so too
    return Merged(_filled(copy, holder, kept), is_whole)


def _holder(key: Key, copy: Copy, other: Copy, before: Sequence[_Entry]) -> Branch | None:
    """Of several elements with the key, the one that changed most, or else still has the records."""
    change, known = _Change(copy, other), {value for entry in before for value in entry.values}
    return max(
        (branch for branch in copy.branches if branch.key == key),
        key=lambda branch: change.of(branch) + len(known.intersection(copy.values_of(branch))),
        default=None,
    )


def _fields(copy: Copy, holder: Branch, frame: set[int]) -> set[Key]:
    records = (child for n, child in enumerate(holder.children) if n not in frame)
    places = Counter(place for each in records for place in set(copy.places[each.first : each.last]))
    return {place for place, count in places.items() if count > 1}


def _entries(copy: Copy, holder: Branch | None, pressed: str) -> list[_Entry]:
    entries = []
    for child in holder.children if holder else ():
        node, values = child.node, copy.values_of(child)
        html = node.html or ""
        inside = frozenset(each.key[0] for each in child.children if each.node.is_element_node)
        is_pager = f'{CONTROL}="{pressed}"' in html and sum(map(str.isalpha, node.text())) < _PAGER_LETTERS
        # The spacers of a list that draws only what is in view would pile up.
        is_spacer = not values and node.tag in ("div", "li", "tr") and "<img" not in html
        kind = node.tag or "", child.key[1], inside
        entries.append(_Entry("" if is_spacer else html, values, kind, is_pager))
    return entries


def _frame(entries: Sequence[_Entry], others: Sequence[_Entry]) -> tuple[set[int], set[int]]:
    """The entries that are no records: those before the first record, and the rest."""
    kinds = Counter(entry.kind for entry in entries if entry.values)
    kinds |= Counter(entry.kind for entry in others if entry.values)
    wordings = {(entry.kind, entry.wording) for entry in others}
    has_records = max(kinds.values(), default=0) > 1

    def is_frame(entry: _Entry) -> bool:
        is_lone = has_records and kinds[entry.kind] == 1 and entry.kind[0] not in _HEADINGS
        return entry.is_pager or (is_lone and (entry.kind, entry.wording) in wordings)

    frame = {n for n, entry in enumerate(entries) if is_frame(entry)}
    start = next((n for n, entry in enumerate(entries) if entry.values and n not in frame), 0)
    return {n for n in frame if n < start}, {n for n in frame if n >= start}


def _repeats(entries: Sequence[_Entry], before: Sequence[_Entry]) -> set[int]:
    """The entries that the copy before has given already."""
    repeats, trailing = _frame(entries, before)
    left = Counter(entry.values for entry in before)
    kinds = Counter(entry.kind for entry in (*entries, *before) if entry.values)
    is_flat = sum(count > 2 for count in kinds.values()) > 1
    # Where a record is several entries, two records may share one, such as a price. A run tells them apart.
    overlap = _overlap(entries, before, repeats)
    for n, entry in enumerate(entries):
        tag = entry.kind[0]
        is_piece = tag in ("dt", "dd") or (is_flat and len(entry.values) == 1 and kinds[entry.kind] > 2)
        if n not in trailing and entry.values and left[entry.values] and (n < overlap or not is_piece):
            left[entry.values] -= 1
            repeats.add(n)
    return repeats


def _overlap(entries: Sequence[_Entry], before: Sequence[_Entry], leading: set[int]) -> int:
    """Where the opening run ends that was also the end of the copy before."""
    trailing = _frame(before, entries)[1]
    old = [entry.values for n, entry in enumerate(before) if entry.values and n not in trailing]
    numbers = [n for n, entry in enumerate(entries) if entry.values and n not in leading]
    new = [entries[n].values for n in numbers]
    for length in range(min(len(old), len(new)), 1, -1):
        if old[-length] == new[0] and old[-length:] == new[:length]:
            return numbers[length - 1] + 1
    return 0


def _filled(copy: Copy, holder: Branch, entries: Sequence[_Entry]) -> str:
    for child in holder.children:
        child.node.decompose()
    holder.node.attrs[_GAP] = ""
    before, _, rest = (copy.tree.html or "").partition(f' {_GAP}=""')
    return before + rest.replace(">", ">" + "".join(entry.html for entry in entries), 1)
