"""From the text that was read on each source to the finished table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from extraction.labels.corrections import PinnedCorrections
from extraction.limits import check_words
from extraction.loading.joining import page_of
from extraction.memo import NO_MEMO, Memo
from extraction.pages import Page
from extraction.resolve.address_votes import own_links
from extraction.resolve.addresses.columns import AddressColumn
from extraction.resolve.addresses.reader import AddressReader, Patterns
from extraction.resolve.amendments import amend_rows
from extraction.resolve.locations import with_locations
from extraction.resolve.merge import merge
from extraction.resolve.standing import Standing
from extraction.resolve.typed_columns import column_types, format_notes, with_typed_edits, with_typed_readings
from extraction.types import Examples, Extraction, FailedSource, Record, Region, Row, SourceResult
from extraction.values.parse import Context

_NAMED_FAILURES = 20

Holder = TypeVar("Holder", Row, Record)


@dataclass(frozen=True)
class Frame:
    """The table that is wanted, and the pages to fill it from."""

    examples: Examples
    """As the user gave them."""
    text: Examples
    """Of the columns that are read from the text, in the pages' spelling."""
    addresses: tuple[AddressColumn, ...]
    key: tuple[str, ...]
    pages: Sequence[Page | FailedSource]
    other_lists: Mapping[int, tuple[Region, ...]] = field(default_factory=dict)
    """By source, the lists that were not chosen, which the user may include."""
    memo: Memo = NO_MEMO

    def __post_init__(self) -> None:
        check_words(sum(len(page.tokens) for page in self.pages if isinstance(page, Page)))

    @property
    def columns(self) -> tuple[str, ...]:
        return self.examples.columns

    @property
    def section(self) -> str:
        return self.examples.section_column

    @cached_property
    def readable(self) -> dict[int, Page]:
        """By position, but sorted, so that the table does not depend on the sources' order."""
        pages = ((number, page) for number, page in enumerate(self.pages) if isinstance(page, Page))
        return dict(sorted(pages, key=lambda pair: (pair[1].text, pair[1].name)))


def assemble(
    frame: Frame,
    read: Mapping[int, SourceResult],
    pinned: PinnedCorrections,
    patterns: Mapping[int, Patterns] | None = None,
) -> tuple[Extraction, Mapping[int, Patterns]]:
    """`read` has a result for each readable page. Patterns of addresses are learned unless they are given."""
    reader = AddressReader(
        frame.addresses, {n: (p, read[n]) for n, p in frame.readable.items()}, pinned.found
    )
    patterns = reader.learn() if patterns is None else patterns
    read = {**read, **reader.read(patterns)}
    sources = [
        replace(
            with_locations(page, read[number]),
            sheets=page.sheets,
            next_url=page.next_url,
            is_cut_short=bool(page.next_url or page.goes_on),
            layout=page.layout.kind if page.layout else "",
            failed_pages=page.failed_pages,
            regions=read[number].regions + frame.other_lists.get(number, ()),
        )
        if isinstance(page, Page)
        else SourceResult(page.name, error=page.error)
        for number, page in enumerate(frame.pages)
    ]
    contexts = [Context(p.language, p.fetched_at) if isinstance(p, Page) else Context() for p in frame.pages]
    types = column_types(frame.examples, sources, contexts, [column.name for column in frame.addresses])
    sources = with_typed_readings(frame.examples, types, sources, contexts, pinned.found, frame.memo)
    leads = {number: own_links(page, sources[number].records) for number, page in frame.readable.items()}
    rows, key, duplicates = merge(
        frame.text,
        sources,
        list(frame.readable),
        frame.key,
        pinned.found,
        frame.addresses,
        frame.section,
        leads,
        frame.memo,
    )
    if frame.addresses or frame.section:
        kept = {
            old: new
            for new, old in enumerate(n for n, row in enumerate(rows) if row.cells.keys() & frame.columns)
        }
        rows = _in_order([rows[number] for number in kept], frame.columns)
        duplicates = tuple(
            replace(pair, row=kept[pair.row], other=kept[pair.other])
            for pair in duplicates
            if {pair.row, pair.other} <= kept.keys()
        )
        sources = [replace(source, records=_in_order(source.records, frame.columns)) for source in sources]
    unfound = {*pinned.lost, *reader.lost()}
    rows = amend_rows(
        rows, sources, frame.columns, [c for n, c in enumerate(pinned.found) if n not in unfound]
    )
    standing = Standing(pinned.found, rows, sources, frame.columns, unfound)
    table = Extraction(
        frame.columns,
        with_typed_edits(rows, types, sources),
        tuple(sources),
        key=tuple(name for name in key if name in frame.columns),
        notes=_page_notes(frame)
        + _empty_page_notes(sources)
        + tuple(note for source in sources for note in _failure_notes(source))
        + _column_notes(frame, rows)
        + (*format_notes(sources),),
        lost_corrections=tuple(sorted(standing.lost)),
        overruled_corrections=tuple(standing.overruled()),
        address_columns={column.name: column.kind for column in frame.addresses},
        types=types,
        duplicates=duplicates,
    )
    return table, patterns


def _in_order(holders: Sequence[Holder], columns: Sequence[str]) -> tuple[Holder, ...]:
    return tuple(replace(h, cells={c: h.cells[c] for c in columns if c in h.cells}) for h in holders)


def _page_notes(frame: Frame) -> tuple[str, ...]:
    return tuple(f"{page.name}: {page.note}" for page in frame.pages if isinstance(page, Page) and page.note)


def _failure_notes(source: SourceResult) -> Iterator[str]:
    for failure in source.failed_pages[:_NAMED_FAILURES]:
        yield f"{source.name}: Nothing was read from {failure.name}. {failure.error}"
    if (rest := len(source.failed_pages) - _NAMED_FAILURES) > 0:
        yield f"{source.name}: Nothing was read from {rest:,} more of its pages."


def _empty_page_notes(sources: Sequence[SourceResult]) -> tuple[str, ...]:
    return tuple(f"{source.name}: {note}." for source in sources if (note := empty_pages(source)))


def empty_pages(source: SourceResult) -> str:
    """Names the pages of a source that gave no record, where others gave some."""
    giving = {page_of(record, source.sheets) for record in source.records}
    empty = [str(page + 1) for page in range(len(source.sheets)) if giving and page not in giving]
    if source.layout == "items" or not empty:
        return ""
    return f"no record was found on page{'s' * (len(empty) > 1)} {', '.join(empty)}"


def _column_notes(frame: Frame, rows: Sequence[Row]) -> tuple[str, ...]:
    notes = []
    if rows and frame.section and not any(frame.section in row.cells for row in rows):
        notes.append(f"“{frame.section}” is empty: no record stands under a heading.")
    for column in frame.addresses if rows else ():
        values = [row.cells[column.name].value for row in rows if column.name in row.cells]
        if not values and column.link_of:
            notes.append(f"“{column.name}” is empty: no value of “{column.link_of}” is a link.")
        elif not values:
            notes.append(
                f"“{column.name}” is empty: no record has a link or an image with one of its examples. "
                "Copy the address from the list's own page."
            )
        elif any(":" not in value.partition("/")[0] for value in values if value):
            notes.append(
                f"Some addresses in “{column.name}” are relative, since a saved or pasted page doesn't say "
                "where it is from. Give the page by its URL, or one of its addresses in full as an example."
            )
    return tuple(notes)
