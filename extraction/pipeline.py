"""The stages in order."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO, Unpack

from extraction.arranging.arrange import arrange
from extraction.arranging.groups import Groups
from extraction.arranging.linked import details_notes
from extraction.arranging.spans import in_own_pages
from extraction.checks.notes import example_notes, inclusion_notes, matching_notes
from extraction.checks.scripts import wanting_scripts, with_causes
from extraction.corrections import ChooseRegion, Correction
from extraction.errors import InputError
from extraction.labels.matching.matches import Matches
from extraction.learning import MERGING, Learner, match_untaught
from extraction.loading.reading import read_page
from extraction.loading.sources import Fetching, Loader, Source
from extraction.options import check_matching, check_options, chosen_formats, for_text_columns
from extraction.pages import Page
from extraction.records.respelling import respell
from extraction.resolve.addresses.columns import split_columns
from extraction.resolve.assembly import Frame
from extraction.resolve.sections import regions_named
from extraction.saved.cache import RunCache
from extraction.saved.run import FinishedRun
from extraction.types import Examples, Extraction, FailedSource, Progress, Snapshot, ValueType


def extract(
    examples: Examples | None,
    sources: Sequence[Source],
    *,
    method: str = "auto",
    key: Sequence[str] = (),
    links: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    section_column: str = "",
    types: Mapping[str, ValueType] | None = None,
    formats: Mapping[str, str] | None = None,
    rules: str = "",
    cliques: str = "segments",
    strength: float | None = None,
    match_columns: bool = True,
    list_number: int = 1,
    details: bool = False,
    model_file: BinaryIO | None = None,
    progress: Progress | None = None,
    **fetching: Unpack[Fetching],
) -> Extraction:
    """Merge the lists on `sources` (URLs, local paths or snapshots) into one table like `examples`.

    With None for `examples`, the columns are those of the first source's main list, or of its list with
    this `list_number`. With `details`, the columns that a list lacks are read from the pages that its
    records link to. A source that fails is reported in the result. If nothing can be extracted the result
    has no rows, and its notes and its sources' errors say why. Raises InputError for an unusable option.
    """

    def completed(given: Examples) -> Examples:
        given = given.with_links(_names(links)).with_section(section_column).with_types(types or {})
        check_options(given, method, key, rules, cliques, strength)
        check_matching(given, method, is_on=match_columns)
        return given

    if examples and list_number != 1:
        raise InputError("The examples choose the list, so a list's number goes only without them.")
    if details and not (examples and examples.has_values):
        raise InputError("Linked pages are chosen by the examples, so reading them needs an example row.")
    examples, proposal = examples and completed(examples), None
    loader = Loader(sources, progress=progress, **fetching)
    arranged = partial(arrange, loader.pages, loader.items.open, examples, details=details)
    pages = arranged()
    if not examples:
        from extraction.preview import propose, without_a_list  # slow to load

        if not (proposal := propose(pages, list_number)):
            return without_a_list(pages)
        examples = completed(Examples(proposal.columns, proposal.rows))
    said = chosen_formats(formats or {}, examples, [page.name for page in pages])
    options: dict[str, Any] = {
        "method": method,
        "key": key,
        "rules": rules,
        "cliques": cliques,
        "strength": strength,
    }

    def learner(pages: Sequence[Page | FailedSource]) -> Callable[..., FinishedRun]:
        cache = RunCache() if include or exclude else None
        return partial(learn, examples, pages, match_columns=match_columns, cache=cache, **options)

    learn_under = learner(pages)
    run = learn_under(corrections=said, progress=progress)
    wanting = wanting_scripts(pages, run.table)
    if len(causes := loader.render(wanting)) < len(wanting):
        learn_under = learner(pages := arranged())
        run = learn_under(corrections=said, progress=progress)
    chosen, notes = _chosen(run.table, include, included=True), inclusion_notes(_names(include), run.table)
    if chosen:  # first, since a list brings its own sections
        run = learn_under(corrections=[*said, *chosen])
    if excluded := _chosen(run.table, exclude, included=False):
        run = learn_under(corrections=[*said, *chosen, *excluded])
    if model_file and run.table.rows:
        model_file.write(run.model_file())
    notes += () if details else details_notes(pages, examples, run.table)
    return with_causes(
        replace(in_own_pages(pages, run.table), notes=run.table.notes + notes, proposal=proposal), causes
    )


def apply(
    model: bytes,
    sources: Sequence[Source],
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    section_column: str = "",
    types: Mapping[str, ValueType] | None = None,
    formats: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    **fetching: Unpack[Fetching],
) -> Extraction:
    """Read `sources` with a model that `extract` saved. Raises InputError for a file that is no model."""
    # Imported here, since pydantic is slow to load.
    from extraction.saved.apply import apply_model
    from extraction.saved.file import read_model

    saved = read_model(model)
    saved = replace(saved, examples=saved.examples.with_section(section_column).with_types(types or {}))
    loader = Loader(sources, progress=progress, **fetching)
    arranged = partial(arrange, loader.pages, loader.items.open, saved=saved.layouts)
    said = chosen_formats(formats or {}, saved.examples, [page.name for page in loader.pages])
    table = apply_model(saved, pages := arranged(), said)
    wanting = wanting_scripts(pages, table)
    if len(causes := loader.render(wanting)) < len(wanting):
        table = apply_model(saved, pages := arranged(), said)
    chosen = _chosen(table, include, included=True) + _chosen(table, exclude, included=False)
    notes = inclusion_notes(_names(include), table)
    table = apply_model(saved, pages, [*said, *chosen]) if chosen else table
    return with_causes(replace(in_own_pages(pages, table), notes=table.notes + notes), causes)


def _names(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _chosen(table: Extraction, names: Sequence[str], *, included: bool) -> list[ChooseRegion]:
    """Where no source was read, their errors say more than a name that was not found."""
    wanted = _names(names) if any(source.regions for source in table.sources) else ()
    return [choice for name in wanted for choice in regions_named(name, table.sources, included=included)]


def extract_pages(examples: Examples, pages: Sequence[Page | FailedSource], **options: Any) -> Extraction:
    return learn(examples, pages, **options).table


def learn(
    examples: Examples,
    pages: Sequence[Page | FailedSource],
    *,
    method: str = "auto",
    key: Sequence[str] = (),
    rules: str = "",
    cliques: str = "segments",
    strength: float | None = None,
    match_columns: bool = True,
    corrections: Sequence[Correction] = (),
    cache: RunCache | None = None,
    teacher_answers: MutableMapping[str, str] | None = None,
    progress: Progress | None = None,
) -> FinishedRun:
    """Calls that differ only in their corrections may share a `cache`, and skip most of the work.

    `teacher_answers` keeps a language model's answers, by their request's digest. By default a folder does.
    """
    options = check_options(examples, method, key, rules, cliques, strength)
    check_matching(examples, method, is_on=match_columns)
    report = progress or (lambda stage, text: None)
    groups = Groups(pages)
    pages, corrections = groups.pages, groups.gathered(corrections)
    # Sorted, so that the table does not depend on the order in which things were given.
    given = examples.rows or [("",) * len(examples.columns)]
    rows, row_numbers = zip(*sorted((tuple(map(str.strip, r)), n) for n, r in enumerate(given)), strict=True)
    readable = [page for page in pages if isinstance(page, Page)]
    text, addresses = split_columns(replace(examples, rows=rows).without_section(), readable)
    text = respell(text, readable)
    options = for_text_columns(options, rules, text) if text.columns != examples.columns else options
    frame = Frame(replace(examples, rows=tuple(given)), text, addresses, options.key, pages)
    learner = Learner(frame, options, row_numbers, cache, report)

    report("match", "Finding the lists" + " that hold the examples" * examples.has_values)
    run, matches = None, Matches()
    if match_columns and method == "auto":
        if (known := learner.cache.matches) is None:
            # Corrections play no part in it, so that none of them changes how another source is read.
            run = learner.read((), matches, is_final=False)
            known = match_untaught(frame, run.table, teacher_answers, partial(report, "train"))
            learner.cache.keep(known)
        matches = known
    if not run or corrections or matches.found or matches.refused:
        run = learner.read(corrections, matches)
    else:
        report("merge", MERGING)

    typed = replace(text, rows=tuple(row for _, row in sorted(zip(row_numbers, text.rows, strict=True))))
    notes = example_notes(typed, readable, run.table.sources) + matches.notes + run.table.notes
    table = replace(run.table, method=method, notes=notes + matching_notes(run.table.sources))
    return FinishedRun(
        groups.scattered(table), table.sources, frame.examples, rules, frame, run.groups, run.patterns
    )


def warm_up(method: str = "auto") -> None:
    """Compile the kernels, or load them from their cache, before a user waits for them."""
    pages = [
        Snapshot("", f"<li>Ash{mark}1<li>Birch{mark}2<li>Cedar{mark}3".encode()) for mark in (", ", ": ")
    ]
    extract_pages(
        Examples(("tree", "rank"), (("Birch", "2"),)),
        list(map(read_page, pages)),
        method=method,
        rules="rank has 2 words",
    )
