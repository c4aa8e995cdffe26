"""The cells that are in doubt because of how their record was put together from other pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from extraction.checks.alerts import Address
from extraction.pages import Page
from extraction.pages.model import Copy
from extraction.types import Record, SourceResult, Span
from extraction.values.words import words_of

_USUAL = 0.8
"""A field that this share of the records have may have been missed where it is lacking."""
_ASIDE = re.compile(r"\([^()]*\)\s*$")


def doubted_copies(
    page: Page, source: int, result: SourceResult, untaught: Collection[str]
) -> Iterator[Address]:
    """`untaught` are the columns that no example fills, whose fields may not have been copied at all."""
    if not page.layout or page.layout.kind == "data":
        return
    doubted = (
        *_doubted_values(page, result.records, untaught),
        *_doubted_blanks(page, result.records, untaught),
    )
    yield from ((source, position, name) for position, name in doubted)


def _doubted_values(
    page: Page, records: Sequence[Record], untaught: Collection[str]
) -> Iterator[tuple[int, str]]:
    rests: dict[str, dict[int, set[str]]] = defaultdict(dict)
    leads: dict[str, dict[int, tuple[str, ...]]] = defaultdict(dict)
    for position, record in enumerate(records):
        for name, reading in record.cells.items():
            if copy := page.copy_at(reading.span.start):
                rests[name][position] = _rest(page, copy, record)
                leads[name][position] = words_of(page.text[copy.start : reading.span.start])[-1:]
            if name in untaught or (copy and copy.is_doubtful):
                yield position, name
    for name, own in rests.items():
        yield from ((position, name) for position in (*_with_more_words(own), *_led_otherwise(leads[name])))


def _doubted_blanks(
    page: Page, records: Sequence[Record], untaught: Collection[str]
) -> Iterator[tuple[int, str]]:
    cells = (cell for record in records for cell in record.cells.items())
    copies = [(name, copy) for name, own in cells if (copy := page.copy_at(own.span.start))]
    copied, homes = Counter(name for name, _ in copies), _fields_of_one_column(page, records)
    unsure = {*untaught, *(name for name, copy in copies if copy.is_unnamed)}
    unsure |= {name for name, count in copied.items() if count >= _USUAL * len(records)}
    for position, record in enumerate(records):
        fields = {_field_at(page, span) for span in record.spans if page.copy_at(span.start)}
        for name in (copied.keys() | (record.blanks.keys() & untaught)) - record.cells.keys():
            if not fields or name in unsure or homes.get(name, set()) & fields:
                yield position, name


def _field_at(page: Page, span: Span) -> str:
    return page.elements[page.field_of(page.token_at(span.start))].style


def _fields_of_one_column(page: Page, records: Sequence[Record]) -> dict[str, set[str]]:
    """By column, the fields that were copied for it alone. A record that has one should have its value."""
    columns: dict[str, set[str]] = defaultdict(set)
    homes: dict[str, set[str]] = defaultdict(set)
    for name, reading in (cell for record in records for cell in record.cells.items()):
        if page.copy_at(reading.span.start):
            columns[_field_at(page, reading.span)].add(name)
    for field, (name, *others) in columns.items():
        homes[name] |= set() if others else {field}
    return homes


def _rest(page: Page, copy: Copy, record: Record) -> set[str]:
    """The words of a field that are in no cell."""
    pieces, passed = [], copy.start
    for span in sorted((cell.span for cell in record.cells.values()), key=lambda span: span.start):
        if copy.start <= span.start <= copy.end:
            pieces.append(page.text[passed : span.start])
            passed = max(passed, span.end)
    pieces.append(_ASIDE.sub("", page.text[passed : copy.end]))
    return {word for word in words_of(" ".join(pieces)) if not word.isdecimal()}


def _with_more_words(rests: dict[int, set[str]]) -> list[int]:
    """Where most fields are a value and the template's words, other words may belong to the value."""
    counts = Counter(word for rest in rests.values() for word in rest)
    usual = {word for word, count in counts.items() if 2 * count >= len(rests)}
    odd = [position for position, rest in rests.items() if rest - usual]
    return odd if 2 * len(odd) < len(rests) else []


def _led_otherwise(leads: dict[int, tuple[str, ...]]) -> list[int]:
    """Where nearly every value follows the same word, one that follows another may have lost its start."""
    ((usual, count),) = Counter(leads.values()).most_common(1)
    is_regular = count >= _USUAL * len(leads)
    return [
        position for position, own in leads.items() if is_regular and own and own[0][:3] != "".join(usual)[:3]
    ]
