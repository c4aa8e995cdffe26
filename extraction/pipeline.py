"""The stages in order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from extraction.corrections import ChooseRegion, Correction
from extraction.fetch import FetchPolicy, load_sources, parse_networks
from extraction.matching.context import Outline
from extraction.options import check_options
from extraction.pages import Page, read_page
from extraction.table.amendments import amend_rows
from extraction.table.merge import merge
from extraction.table.notes import example_notes, rule_notes
from extraction.table.sources import Readout, read_sources
from extraction.training.answers import pin_corrections
from extraction.training.methods import train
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
    rules: str = "",
    cliques: str = "segments",
    strength: float | None = None,
    allowed_networks: str = "",
    progress: Progress | None = None,
) -> Extraction:
    """Merge the lists on `sources` (URLs, local paths or snapshots) into one table like `examples`.

    A source that fails is reported in the result. If nothing can be extracted the result has no rows, and
    its notes and its sources' errors say why. Raises InputError for an unusable option.
    """
    if isinstance(sources, str | Path) or not 1 <= len(sources) <= MAX_SOURCES:
        raise InputError(f"Give a list of 1 to {MAX_SOURCES} sources.")
    check_options(examples, method, key, rules, cliques, strength)
    if progress:
        progress("fetch", f"Reading {len(sources)} source{'s' * (len(sources) > 1)}")
    pages = load_pages(sources, allowed_networks)
    return extract_pages(
        examples,
        pages,
        method=method,
        key=key,
        rules=rules,
        cliques=cliques,
        strength=strength,
        progress=progress,
    )


def load_pages(sources: Sequence[str | Path | Snapshot], allowed_networks: str) -> list[Page | FailedSource]:
    return list(
        map(_read, load_sources(sources, FetchPolicy(allowed_networks=parse_networks(allowed_networks))))
    )


def extract_pages(
    examples: Examples,
    pages: Sequence[Page | FailedSource],
    *,
    method: str = "auto",
    key: Sequence[str] = (),
    rules: str = "",
    cliques: str = "segments",
    strength: float | None = None,
    corrections: Sequence[Correction] = (),
    progress: Progress | None = None,
) -> Extraction:
    options = check_options(examples, method, key, rules, cliques, strength)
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
    problem = Problem(ordered, list(listings.values()), answers.by_row, options)

    read = Readout()
    if listings and problem.labels:
        report("agree", f"Comparing {len(problem.entries):,} records")
        report("train", f"Learning from {len(problem.labels)} records and {len(problem.cliques):,} cliques")
        read = read_sources(problem, train(problem), {n: scopes[n].excluded for n in listings}, row_numbers)
    sources = [read.sources.get(number) or _unread(page) for number, page in enumerate(pages)]
    for number, scope in scopes.items():
        sources[number] = replace(sources[number], regions=sources[number].regions + scope.lists)

    report("merge", "Merging the records")
    table, key = merge(ordered, sources, order, options.key, answers.found)
    table, lost = amend_rows(table, sources, examples.columns, answers.found)
    return Extraction(
        examples.columns,
        table,
        tuple(sources),
        method,
        key,
        example_notes(examples, list(readable.values()), sources) + rule_notes(options.rules, sources),
        read.questions,
        tuple(sorted({*lost, *answers.lost, *_lost_regions(corrections, sources)})),
        read.rules,
        read.suggestions,
        read.training,
    )


def warm_up(method: str = "auto") -> None:
    """Compile the kernels, or load them from their cache, before a user waits for them."""
    pages = [
        Snapshot("", f"<li>Ash{mark}1<li>Birch{mark}2<li>Cedar{mark}3".encode()) for mark in (", ", ": ")
    ]
    extract_pages(
        Examples(("tree", "rank"), (("Birch", "2"),)),
        list(map(_read, pages)),
        method=method,
        rules="rank has 2 words",
    )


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
