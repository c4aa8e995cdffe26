"""A refresh whose pages have left the examples behind. Only workers import this, since it loads the kernels.

The last table's model needs no examples, so it shows what has become of their records.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from extraction.errors import InputError
from extraction.pages.layout import Layout
from extraction.saved.apply import apply_model
from extraction.saved.cache import RunCache
from extraction.saved.file import read_model
from extraction.types import Extraction
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Run
from webextract.projects.refresh.empty_pages import restore_lost_lists
from webextract.projects.refresh.following import Pages, ReadRecord, SourceHistory
from webextract.projects.refresh.renewal import ExampleRecords, renew
from webextract.projects.refresh.renewed import Renewal, example_renewals, present_rows, renewals_of, to_store
from webextract.projects.training import learn_run

_USUAL = 0.5
"""A column that this share of a source's records fill is lost when half as many do."""


def needs_renewal(table: Run, run: Run, histories: Sequence[SourceHistory]) -> bool:
    """Once in a run at most, and not when the user has just changed the examples."""
    if (run.columns, run.examples, run.renewals) != (table.columns, table.examples, table.renewals):
        return False
    changed = [each for each in histories if each.has_changed]
    if any(_lost_columns(each) or (each.result.matching and not each.old.is_matched) for each in changed):
        return True
    groups = _taught(table, run, changed) if changed else ()
    return any(ExampleRecords(each, examples).is_outdated for examples, own in groups for each in own)


def loss_notes(table: Run, run: Run, histories: Sequence[SourceHistory]) -> list[str]:
    return [
        f"{each.source.name}: “{name}” is now empty in most records. "
        "If the page still shows it, correct a row."
        for each in histories
        if run.columns == table.columns and each.has_changed and each.result.records
        for name in _lost_columns(each)
    ]


def read_as_before(
    table: Run, old_pages: Pages, arrange: Callable[[list[Layout]], Pages]
) -> tuple[Pages, Extraction] | None:
    """The new pages, and how the model of `table` reads them. None if it gives no model."""
    try:
        model = learn_run(table, old_pages, EngineCorrections.of(table), RunCache()).model_file()
    except InputError:
        return None
    saved = read_model(model)
    pages = arrange(saved.layouts)
    return pages, apply_model(saved, pages)


def best_readings(learned: Sequence[SourceHistory], read: Sequence[SourceHistory]) -> list[SourceHistory]:
    """The model's, unless it has cut the page wrongly. Then that of the outdated examples."""
    by_model = {each.source.pk: each for each in read}
    return [
        own if (own := by_model.get(each.source.pk)) and _is_trusted(own, each) else each for each in learned
    ]


def _is_trusted(read: SourceHistory, learned: SourceHistory) -> bool:
    if not read.result.misfit:
        return True
    digests = {record.digest for record in learned.now}
    return 2 * sum(record.digest in digests for record in read.successors.values()) > len(read.now)


def recover(table: Run, run: Run, pages: Pages, learned: Extraction, best: Sequence[SourceHistory]) -> bool:
    """True if it has changed the run's pages or renewals. The caller holds the project's lock."""
    results = {each.source.position: each.result for each in best}
    sources = tuple(results.get(position, own) for position, own in enumerate(learned.sources))
    if restore_lost_lists(run, pages, replace(learned, sources=sources)):
        return True
    said = run.project.corrections.values_list("records", flat=True)
    corrected = {digest_of(ref) for refs in said for ref in refs}
    # A guess must not become an example that the user never saw.
    usable = [each for each in best if each.result.records and each.result.origin != "matched"]
    groups = list(_taught(table, run, usable))
    renewed = [renew(examples, own, corrected) for examples, own in groups]
    if renewed == [examples for examples, _ in groups]:
        return False
    run.renewals = to_store(each for group in renewed for each in group)
    run.examples = present_rows(renewed[0], [column["id"] for column in run.columns])
    run.save(update_fields=["renewals", "examples"])
    return True


def _taught(
    table: Run, run: Run, histories: Sequence[SourceHistory]
) -> Iterator[tuple[list[Renewal], list[SourceHistory]]]:
    """The examples with the sources that they teach, then the rows of each source that has its own."""
    said = run.project.corrections.filter(kind=Correction.Kind.TEACH)
    answers = {each.source: each.rows for each in said if each.pk in table.correction_ids}
    shared = [each for each in histories if each.source.name not in answers and not each.old.is_matched]
    yield example_renewals(run.project, run.renewals), shared
    blank = {str(column["id"]): "" for column in run.columns}
    for name, rows in answers.items():
        typed = ({id_: row.get(id_, "") for id_ in blank} for row in rows)
        yield renewals_of(typed, run.renewals, name), [each for each in histories if each.source.name == name]


def _lost_columns(history: SourceHistory) -> list[str]:
    had, has = _shares(history.before), _shares(history.now)
    return [
        column["name"]
        for column in history.source.run.columns
        if had.get(column["id"], 0) >= _USUAL and has.get(column["id"], 0) < had[column["id"]] / 2
    ]


def _shares(records: Sequence[ReadRecord]) -> dict[int, float]:
    counts = Counter(id_ for record in records for id_ in record.values)
    return {id_: count / len(records) for id_, count in counts.items()}
