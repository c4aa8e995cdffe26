"""Records that are in the data of a page's scripts: there alone, or shown as well."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.arranging.copying import Copier, Field
from extraction.arranging.shown import Rows, ShownList, describe, extended, records_like, shown_list, shows
from extraction.arranging.stretches import Block
from extraction.loading.joining import concatenate
from extraction.pages import Page
from extraction.pages.data.documents import data_page
from extraction.pages.data.scripts import may_hold
from extraction.pages.layout import Layout
from extraction.pages.model import KEYED, Copy, Part, Parts, own_bounds
from extraction.records.choose import Chosen
from extraction.records.entries import lay_out
from extraction.records.find import find_in_entry, find_letters, specificity
from extraction.records.keyed import keyed_lists
from extraction.resolve.addresses.columns import is_address, may_be_address
from extraction.types import Sheet

_WELL_PAIRED = 0.8
_MOST = 0.75
_LEAST_RECORDS = 3


def data_of(page: Page) -> Page | None:
    """The data of all its sheets, as a page with lists."""
    pages = [data_page(page, sheet) for sheet in range(len(page.sheets))]
    own = [(sheet.url or page.name, data) for sheet, data in zip(page.sheets, pages, strict=True) if data]
    if not own:
        return None
    copied = [replace(data, copies=(Copy(0, len(data.text), name, 0, is_data=True),)) for name, data in own]
    joined = concatenate(page.name, copied)
    # A sheet without data keeps its place, so that each record is on the sheet of its own number.
    starts, sheets = iter(sheet.start for sheet in joined.sheets), list[Sheet]()
    following = next(starts)
    for sheet, data in zip(page.sheets, pages, strict=True):
        sheets.append(Sheet(sheet.url, following))
        following = next(starts, len(joined.text) + 1) if data else following
    return replace(
        page,
        text=joined.text,
        elements=joined.elements,
        lines=joined.lines,
        tokens=joined.tokens,
        links=joined.links,
        copies=joined.copies,
        lists=keyed_lists(joined),
        sheets=tuple(sheets),
        layout=Layout("data"),
    )


def taught_by_data(page: Page, rows: Rows) -> Page | None:
    """None unless the data has examples' values that the page doesn't show with their records."""
    rows = [
        row for row in rows if _is_most(row, [v for v in row if v in page.text or may_hold(page.data, v)])
    ]
    is_missing = any(v and may_hold(page.data, v) and not shows(page, v) for row in rows for v in row)
    if not is_missing or not (data := data_of(page)) or not (held := shown_list(data, rows)):
        return None
    shown = shown_list(page, [holder.row for holder in held.holders])
    alone = replace(data, layout=Layout("data", keys=_keys(data, held, range(len(rows[0])))))
    # Another site's example has a make and a year that this one's data has too.
    on_page = {own.row: own.in_record for own in shown.holders} if shown else {}
    if not any(
        _is_most(h.row, [h.row[c] for c in {*h.in_record, *on_page.get(h.row, ())}]) for h in held.holders
    ):
        return None
    if not shown:
        return alone
    gained = [column for column in shown.lacking if column not in held.lacking]
    if not gained:
        return None
    layout = Layout(
        "list and data",
        lists=describe(page, shown.records),
        keys=_keys(data, held, gained),
        shared_keys=_keys(data, held, [c for c in range(len(rows[0])) if c not in shown.lacking]),
    )
    objects = [record.parts for record in held.records]
    paired, count = _paired(page, shown.records, data, objects, layout)
    if held.lacking or (count >= _WELL_PAIRED * max(len(shown.records), len(objects))):
        return paired if count else None
    return alone if len(objects) >= _WELL_PAIRED * len(shown.records) else paired


def _is_most(row: Sequence[str], values: Sequence[str]) -> bool:
    """An address is found as a link, and so counts for neither side."""
    own, whole = (sum(specificity(v) for v in each if v and not may_be_address(v)) for each in (values, row))
    return own >= _MOST * whole


def read_as(page: Page, layout: Layout) -> Page | None:
    """By what was learned on another page."""
    data = data_of(page) if any(page.data) else None
    if not data:
        return None
    wanted = {*layout.keys, *layout.shared_keys}
    lists = (own.records for own in data.lists)
    objects = max(lists, key=lambda own: sum(p.role in wanted for parts in own for p in parts), default=())
    if layout.kind == "data":
        has_keys = wanted <= {part.role for parts in objects for part in parts}
        return replace(data, layout=layout) if wanted and has_keys else None
    paired, count = _paired(page, records_like(page, layout), data, objects, layout)
    return paired if count else None


def untaught_data(page: Page) -> Page | None:
    """For a page that shows no list."""
    data = data_of(page)
    return data if data and any(len(own.records) >= _LEAST_RECORDS for own in data.lists) else None


def _keys(data: Page, held: ShownList, columns: Sequence[int]) -> tuple[str, ...]:
    """For each column, the role of the shortest field that holds its value in most examples."""
    keys = []
    for column in columns:
        sizes: dict[str, list[int]] = defaultdict(list)
        for holder in held.holders:
            value = holder.row[column].strip()
            for part in held.records[holder.record].parts if value else ():
                entry = lay_out(data, (part._replace(borrowed=False),))
                if any(m.is_whole for m in find_in_entry(entry, value)) or is_address(value, entry.text):
                    sizes[part.role].append(len(entry))
        keys += sorted(sizes, key=lambda role: (-len(sizes[role]), sum(sizes[role])))[:1]
    return tuple(dict.fromkeys(keys))


def _paired(
    page: Page, records: Sequence[Chosen], data: Page, objects: Sequence[Parts], layout: Layout
) -> tuple[Page, int]:
    copier, taken = Copier(), {}
    for record, number, is_doubtful in _pairs(page, records, data, objects, layout.shared_keys):
        parts = {part.role: part for part in objects[number]}
        fields = [_field(data, parts[key], is_doubtful=is_doubtful) for key in layout.keys if key in parts]
        copy = data.copy_at(data.span_of(objects[number][-1]).start)
        taken[record] = copier.add(copy.sheet if copy else page.name, fields)
    paired = extended(page, records, copier, taken, layout)
    if unshown := len(objects) - len(taken):
        note = f"Its data has {unshown:,} more record{'s' * (unshown > 1)} than could be found on the page."
        paired = replace(paired, note=f"{paired.note} {note}".strip())
    return paired, len(taken)


def _field(data: Page, part: Part, *, is_doubtful: bool) -> Field:
    span, element = data.span_of(part), data.field_of(part.first)
    block = Block(element, part.first, part.last, span.start, span.end)
    return Field(data, block, part.role.removeprefix(KEYED), data.elements[element].name, True, is_doubtful)


def _pairs(
    page: Page, records: Sequence[Chosen], data: Page, objects: Sequence[Parts], keys: Sequence[str]
) -> Iterator[tuple[int, int, bool]]:
    """Each record with the object of which it shows most. Among equals, the order decides, with doubt."""
    bounds = [own_bounds(record.parts) for record in records]
    firsts, weights = [first for first, _ in bounds], Counter[tuple[int, int]]()
    values = [{p.role: data.quote(data.span_of(p)) for p in parts if p.role in keys} for parts in objects]
    name = max(keys, key=lambda key: len({own.get(key) for own in values}), default="")
    showing: dict[str, set[int]] = {}
    for number, own in enumerate(values):
        for value in own.values():
            if value not in showing:
                places = ((bisect_right(firsts, m.first) - 1, m) for m in find_letters(page, value))
                showing[value] = {n for n, match in places if n >= 0 and match.last <= bounds[n][1]}
        for record in showing.get(own.get(name, ""), ()):
            # By length too, since "Oak" is also in "Oak Quartet".
            held = [value for value in own.values() if record in showing[value]]
            weights[record, number] = round(sum(100 * specificity(value) + len(value) for value in held))
    ties = Counter((record, weight) for (record, _), weight in weights.items())
    paired, used = set(), set()
    for (record, number), weight in sorted(weights.items(), key=lambda pair: (-pair[1], pair[0])):
        if record not in paired and number not in used:
            paired.add(record)
            used.add(number)
            yield record, number, ties[record, weight] > 1
