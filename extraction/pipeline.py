"""The stages in order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from extraction.fetch import FetchPolicy, load_sources, parse_networks
from extraction.pages import Page, read_page
from extraction.table.merge import merge
from extraction.table.notes import example_notes
from extraction.table.records import RecordReader
from extraction.training import TRAINERS
from extraction.training.problem import Problem
from extraction.training.survey import survey
from extraction.types import (
    MAX_SOURCES,
    Examples,
    Extraction,
    FailedSource,
    InputError,
    Progress,
    Record,
    RejectedRecord,
    Snapshot,
    SourceError,
    SourceResult,
)

_NO_LIST = "No list on the page holds an example, or a row of another source."
_NO_RECORDS = "Its list holds no example, and none of its records could be read."


def extract(
    examples: Examples,
    sources: Sequence[str | Path | Snapshot],
    *,
    method: str = "auto",
    key: Sequence[str] = (),
    allowed_networks: str = "",
    progress: Progress | None = None,
) -> Extraction:
    """Merge the lists on `sources` (URLs, local paths or snapshots) into one table like `examples`.

    A source that fails is reported in the result. If nothing can be extracted the result has no rows, and
    its notes and its sources' errors say why. Raises InputError for an unusable option.
    """
    if isinstance(sources, str | Path) or not 1 <= len(sources) <= MAX_SOURCES:
        raise InputError(f"Give a list of 1 to {MAX_SOURCES} sources.")
    _check_options(examples, method, key)
    if progress:
        progress("fetch", f"Reading {len(sources)} source{'s' * (len(sources) > 1)}")
    snapshots = load_sources(sources, FetchPolicy(allowed_networks=parse_networks(allowed_networks)))
    return extract_pages(examples, list(map(_read, snapshots)), method=method, key=key, progress=progress)


def extract_pages(
    examples: Examples,
    pages: Sequence[Page | FailedSource],
    *,
    method: str = "auto",
    key: Sequence[str] = (),
    progress: Progress | None = None,
) -> Extraction:
    key = _check_options(examples, method, key)
    report = progress or (lambda stage, text: None)
    # Sorted, so that the table does not depend on the order in which things were given.
    readable = {number: page for number, page in enumerate(pages) if isinstance(page, Page)}
    order = sorted(readable, key=lambda number: (readable[number].text, readable[number].name))
    rows = sorted((tuple(map(str.strip, row)), number) for number, row in enumerate(examples.rows))
    ordered = replace(examples, rows=tuple(row for row, _ in rows))
    sources = [
        SourceResult(p.name, error=p.error if isinstance(p, FailedSource) else _NO_LIST) for p in pages
    ]

    report("match", "Finding the lists that hold the examples")
    listings = survey(ordered, [readable[number] for number in order])
    problem = Problem(ordered, list(listings.values()))
    if listings and problem.labels:
        report("agree", f"Comparing {len(problem.entries):,} records")
        report(
            "train",
            f"Learning from {len(problem.labels)} labelled records and {len(problem.cliques):,} cliques",
        )
        reader = RecordReader(problem, TRAINERS[method](problem))
        for source, (position, own) in enumerate(zip(listings, problem.records_of, strict=True)):
            found = {rows[n.example][1] for n in problem.labels if n.record in own and n.example is not None}
            sources[order[position]] = _result(pages[order[position]].name, list(reader.read(source)), found)

    report("merge", "Merging the records")
    table, key = merge(ordered, sources, order, key)
    notes = example_notes(examples, list(readable.values()), sources)
    return Extraction(examples.columns, table, tuple(sources), method, key, notes)


def warm_up() -> None:
    """Compile the kernels, or load them from their cache, before a user waits for them."""
    pages = [
        Snapshot("", f"<li>Ash{mark}1<li>Birch{mark}2<li>Cedar{mark}3".encode()) for mark in (", ", ": ")
    ]
    extract_pages(Examples(("tree", "rank"), (("Birch", "2"),)), list(map(_read, pages)))


def _check_options(examples: Examples, method: str, key: Sequence[str]) -> tuple[str, ...]:
    """Returns the key's columns as the examples spell them."""
    if method not in TRAINERS:
        raise InputError(f"There is no method “{method}”. Choose from {', '.join(TRAINERS)}.")
    names = {name.strip().casefold(): name for name in examples.columns}
    key = [key] if isinstance(key, str) else key
    for name in key:
        if name.strip().casefold() not in names:
            raise InputError(f"The key “{name}” is not one of the columns: {', '.join(examples.columns)}.")
    return tuple(dict.fromkeys(names[name.strip().casefold()] for name in key))


def _read(snapshot: Snapshot | FailedSource) -> Page | FailedSource:
    try:
        return snapshot if isinstance(snapshot, FailedSource) else read_page(snapshot)
    except SourceError as error:
        return FailedSource(snapshot.name, str(error))


def _result(name: str, records: Sequence[Record | RejectedRecord], found: set[int]) -> SourceResult:
    used = tuple(record for record in records if isinstance(record, Record))
    rejected = tuple(record for record in records if isinstance(record, RejectedRecord))
    return SourceResult(name, used, rejected, tuple(sorted(found)), None if used else _NO_RECORDS)
