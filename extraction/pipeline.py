"""The stages in order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from extraction.corrections import ChooseRegion, Correction
from extraction.fetch import FetchPolicy, load_sources, parse_networks
from extraction.matching.context import Outline
from extraction.options import check_key, check_method
from extraction.pages import Page, read_page
from extraction.table.amendments import amend_rows
from extraction.table.merge import merge
from extraction.table.notes import example_notes
from extraction.table.sources import read_sources
from extraction.training import TRAINERS
from extraction.training.answers import pin_corrections
from extraction.training.problem import Problem
from extraction.training.scope import scope_of
from extraction.training.survey import survey
from extraction.types import (
    MAX_SOURCES,
    Examples,
    Extraction,
    FailedSource,
    InputError,
    Progress,
    Question,
    Snapshot,
    SourceError,
    SourceResult,
)

_NO_LIST = "No list on the page holds an example, or a row of another source."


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
    method, key = check_method(method), check_key(examples, key)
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
    corrections: Sequence[Correction] = (),
    progress: Progress | None = None,
) -> Extraction:
    method, key = check_method(method), check_key(examples, key)
    report = progress or (lambda stage, text: None)
    # Sorted, so that the table does not depend on the order in which things were given.
    readable = {number: page for number, page in enumerate(pages) if isinstance(page, Page)}
    order = sorted(readable, key=lambda number: (readable[number].text, readable[number].name))
    rows, row_numbers = zip(
        *sorted((tuple(map(str.strip, r)), n) for n, r in enumerate(examples.rows)), strict=True
    )
    ordered = replace(examples, rows=rows)

    report("match", "Finding the lists that hold the examples")
    outlines = [Outline(readable[number]) for number in order]
    surveyed = survey(ordered, outlines)
    scopes = {n: scope_of(outlines[i], surveyed.get(i), corrections) for i, n in enumerate(order)}
    listings = {number: scope.listing for number, scope in scopes.items() if scope.listing}
    answers = pin_corrections(corrections, examples.columns, list(listings.values()))
    problem = Problem(ordered, list(listings.values()), answers.by_row)

    sources = [_unread(page) for page in pages]
    questions: list[Question] = []
    if listings and problem.labels:
        report("agree", f"Comparing {len(problem.entries):,} records")
        report("train", f"Learning from {len(problem.labels)} records and {len(problem.cliques):,} cliques")
        results, questions = read_sources(
            problem, TRAINERS[method](problem), [scopes[n].excluded for n in listings]
        )
        questions = [replace(question, source=list(listings)[question.source]) for question in questions]
        for number, result in zip(listings, results, strict=True):
            sources[number] = replace(
                result, examples_found=tuple(sorted(row_numbers[n] for n in result.examples_found))
            )
    for number, scope in scopes.items():
        sources[number] = replace(sources[number], regions=sources[number].regions + scope.lists)

    report("merge", "Merging the records")
    table, key = merge(ordered, sources, order, key, answers.found)
    table, lost = amend_rows(table, sources, examples.columns, answers.found)
    lost = sorted({*lost, *answers.lost, *_lost_regions(corrections, sources)})
    notes = example_notes(examples, list(readable.values()), sources)
    return Extraction(
        examples.columns, table, tuple(sources), method, key, notes, tuple(questions), tuple(lost)
    )


def warm_up() -> None:
    """Compile the kernels, or load them from their cache, before a user waits for them."""
    pages = [
        Snapshot("", f"<li>Ash{mark}1<li>Birch{mark}2<li>Cedar{mark}3".encode()) for mark in (", ", ": ")
    ]
    extract_pages(Examples(("tree", "rank"), (("Birch", "2"),)), list(map(_read, pages)))


def _read(snapshot: Snapshot | FailedSource) -> Page | FailedSource:
    try:
        return snapshot if isinstance(snapshot, FailedSource) else read_page(snapshot)
    except SourceError as error:
        return FailedSource(snapshot.name, str(error))


def _unread(page: Page | FailedSource) -> SourceResult:
    if isinstance(page, FailedSource):
        return SourceResult(page.name, error=page.error)
    return SourceResult(page.name, error=_NO_LIST, needs_example=True)


def _lost_regions(corrections: Sequence[Correction], sources: Sequence[SourceResult]) -> list[int]:
    regions = {(source.name, region.name) for source in sources for region in source.regions}
    return [
        n
        for n, c in enumerate(corrections)
        if isinstance(c, ChooseRegion) and (c.source, c.name) not in regions
    ]
