"""Whether each entry of the wanted list became one row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from extraction.arrays import spread_evenly
from extraction.checks.alerts import Address, Suspicion
from extraction.checks.notes import shorten
from extraction.pages.model import Break, Part
from extraction.records.candidates import MAX_RECORD_TOKENS
from extraction.records.entries import Entry, lay_out
from extraction.records.listing import Listing
from extraction.records.looks import Look, traits_of
from extraction.resolve.rejection import UNFIT, UNLIKE
from extraction.types import Alert, Record, RecordRef, RejectedRecord

_SAMPLE = 40
# The likeness to the used records under which an entry among them is mostly a caption or a remark. Markup
# that makes it an item of their list vouches for it, which a paragraph or a line does not.
_LIKE_ITEM, _LIKE_LINE = 0.5, 0.8


def left_out(
    listing: Listing, source: int, refs: Sequence[RecordRef], rejected: Sequence[RejectedRecord]
) -> list[Suspicion]:
    """Entries that stand and look as the used records do, and were rejected or never taken for records."""
    page, entries = listing.page, dict(zip(listing.refs, listing.entries, strict=True))
    used = [entries[replace(ref, row=0) if ref.row else ref] for ref in refs]
    look = Look.of(map(traits_of, spread_evenly(used)[:_SAMPLE]))
    # The outermost element of each stretch comes first.
    items = {(e.first, e.last): e for e in reversed(page.elements) if e.first < e.last}

    def standing(entry: Entry) -> tuple[int, str]:
        if item := items.get(entry.bounds):
            return item.parent, item.tag
        first, last = page.tokens.lines[entry.bounds[0]], page.tokens.lines[entry.bounds[1] - 1]
        # Between blank lines, text is a paragraph, as the title above a list of lines is.
        sides = (n for n in (first, last + 1) if 0 < n < len(page.lines))
        is_set_off = all(page.lines[n].before >= Break.BLANK for n in sides)
        return page.lines[first].block, "p" if is_set_off else ""

    homes, taken = set(map(standing, used)), np.zeros(len(page.tokens), bool)
    for entry in listing.entries:
        taken[entry.tokens] = True
    suspects: list[tuple[Entry, int | None]] = [
        (entries[record.ref], number)
        for number, record in enumerate(rejected)
        if record.reason in (UNLIKE, UNFIT)
    ]
    suspects += [
        (lay_out(page, (Part(*bounds),)), None)
        for bounds, item in sorted(items.items())
        if (item.parent, item.tag) in homes
        and item.last - item.first <= MAX_RECORD_TOKENS
        and not taken[slice(*bounds)].any()
    ]
    missed = [
        (likeness, entry.text, number)
        for entry, number in suspects
        if (home := standing(entry)) in homes
        and (likeness := look.likeness(traits_of(entry)))
        >= (_LIKE_LINE if home[1] in ("", "p") else _LIKE_ITEM)
    ]
    if not missed:
        return []
    _, text, number = max(missed, key=lambda each: each[0])
    verb = "were left out, such as" if missed[1:] else "was left out:"
    message = (
        f"{_entries(len(missed))} of its list {verb} "
        f"“{shorten(text)}”. If that belongs in the table, give its values as an example."
    )
    return [Suspicion(Alert("left out", source, message, text, number))]


def split_entries(
    columns: Sequence[str], source: int, records: Sequence[Record], settled: set[Address]
) -> Iterator[Suspicion]:
    values = [[record.cells[c].value for record in records if c in record.cells] for c in columns]
    names = {c for c, own in zip(columns, values, strict=True) if 2 * len(set(own)) > len(own)}
    groups: list[list[int]] = []
    for number, record in enumerate(records):
        if number and _goes_on(records[number - 1], record, columns, names):
            groups[-1].append(number)
        else:
            groups.append([number])
    split = [(group, [(source, r, c) for r in group for c in columns]) for group in groups if group[1:]]
    if split := [(group, cells) for group, cells in split if settled.isdisjoint(cells)]:
        rows = sum(len(group) for group, _ in split)
        message = (
            f"{_entries(len(split))} became {rows:,} rows{', such as' if split[1:] else ':'} "
            f"“{shorten(records[split[0][0][0]].text)}”. If an entry is one thing, give more "
            "examples with all their values, or reject the extra rows."
        )
        yield Suspicion(Alert("split", source, message), [cell for _, cells in split for cell in cells])


def _goes_on(before: Record, record: Record, columns: Sequence[str], names: set[str]) -> bool:
    """Whether two rows are of one entry. Rows under one heading are not, if each has a name of its own."""
    if record.ref.row > 0 and record.text == before.text:
        return True
    first, other = before.cells.get(columns[0]), record.cells.get(columns[0])
    if first and other and first.span != other.span:
        return False
    both = [column for column in columns if column in before.cells and column in record.cells]
    own = {column for column in both if before.cells[column].span != record.cells[column].span}
    return not both or (2 * len(own) < len(both) and own.isdisjoint(names))


def _entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"
