"""Examples that a site has left behind, as when its prices change or its rows roll on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from extraction.types import MAX_CELL_LENGTH, MAX_EXAMPLES, Extraction, Row, SourceResult
from extraction.values.compare import Likeness, likeness, may_be_same
from webextract.projects import linked_pages
from webextract.projects.editing import count_revision, replace_examples
from webextract.projects.models import Correction, Run
from webextract.projects.refresh.changes import keys_of
from webextract.projects.refresh.pairing import pair_by_values

EXAMPLES_PER_SOURCE = 3
NOTE = "The examples no longer matched the site, so they were brought up to date from its rows. See Edit."


def losses(table: Run, run: Run, extraction: Extraction) -> dict[int, list[str]]:
    """By the position of a refetched source, the columns that it fills under half as often as in `table`.

    A taught source that is now only matched is among them, whatever it fills.
    """
    if (run.columns, run.examples) != (table.columns, table.examples):
        return {}
    before = {source.source_id: source for source in table.sources.filter(used_count__gt=0)}
    found, has_news = {}, linked_pages.have_changed(run, table)
    for position, (source, result) in enumerate(zip(run.sources.all(), extraction.sources, strict=True)):
        old = before.get(source.source_id)
        if old and (
            (source.checked_at and source.snapshot_ids != old.snapshot_ids) or (old.layout and has_news)
        ):
            had = _shares(list(old.records.filter(rejection="").values_list("cells", flat=True)))
            has = _shares([record.cells for record in result.records])
            usual = ((column["name"], had.get(str(column["id"]), 0)) for column in run.columns)
            lost = [name for name, share in usual if share >= 0.5 and has.get(name, 0) < share / 2]
            if lost or (result.matching and not old.is_matched):
                found[position] = lost
    return found


def loss_notes(extraction: Extraction, lost: Mapping[int, Sequence[str]]) -> list[str]:
    return [
        f"{source.name}: “{column}” is now empty in most records. If the page still shows it, correct a row."
        for position, columns in lost.items()
        if (source := extraction.sources[position]).records
        for column in columns
    ]


def _shares(records: Sequence[Iterable[str]]) -> dict[str, float]:
    counts = Counter(column for cells in records for column in cells)
    return {column: count / len(records) for column, count in counts.items()}


def renew_examples(
    table: Run, run: Run, learned: Extraction, read: Extraction, sources: Iterable[int]
) -> bool:
    """Takes examples from how the table's model has `read` the new pages. False if that changes none.

    `learned` is what the old examples gave. The caller holds the project's lock.
    """
    ids, sources = [column["id"] for column in run.columns], set(sources)
    is_typed = [any(values) for values in zip(*run.examples, strict=True)]
    rows = [_values(row, run.column_names, is_typed) for row in read.rows]
    new, old = (
        {n: dict(zip(ids, row, strict=True)) for n, row in enumerate(s)} for s in (rows, run.examples)
    )
    partners = {was: now for now, was in pair_by_values(new, old, keys_of(table)).items()}
    needed = {n for at, own in enumerate(learned.sources) if at not in sources for n in own.examples_found}
    examples = [
        list(map(_current, typed, rows[partners[n]])) if n in partners else typed
        for n, typed in enumerate(run.examples)
        if n in partners or n in needed
    ]
    taken = set(partners.values())
    for source in sorted(sources):
        own = [n for n, row in enumerate(read.rows) if any(at == source for at, _ in row.records)]
        own.sort(
            key=lambda n: (n not in taken, -sum(cell.confidence for cell in read.rows[n].cells.values()))
        )
        added = [n for n in own[:EXAMPLES_PER_SOURCE] if n not in taken and any(rows[n])]
        examples += [rows[n] for n in added]
        taken.update(added)
    if not examples or examples == run.examples:
        return False
    run.examples, run.notes = examples[:MAX_EXAMPLES], [NOTE]
    run.save(update_fields=["examples", "notes"])
    replace_examples(run.project, ids, run.examples)
    count_revision(run.project)
    return True


def renew_answer(answer: Correction, run: Run, read: SourceResult) -> bool:
    """Takes the rows that teach a source from how the table's model has `read` it. False if they stay."""
    filled = {id_ for row in answer.rows for id_, value in row.items() if value}
    names = {str(column["id"]): column["name"] for column in run.columns if str(column["id"]) in filled}
    surest = sorted(read.records, key=lambda record: -sum(cell.confidence for cell in record.cells.values()))
    rows = [
        {
            id_: record.cells[name].value[:MAX_CELL_LENGTH]
            for id_, name in names.items()
            if name in record.cells
        }
        for record in surest[: max(EXAMPLES_PER_SOURCE, len(answer.rows))]
    ]
    if not any(rows) or (rows := list(filter(None, rows))) == answer.rows:
        return False
    answer.rows = rows
    answer.save(update_fields=["rows"])
    return True


def _values(row: Row, columns: Sequence[str], is_typed: Sequence[bool]) -> list[str]:
    return [
        row.cells[name].value[:MAX_CELL_LENGTH] if is_wanted and name in row.cells else ""
        for name, is_wanted in zip(columns, is_typed, strict=True)
    ]


def _current(typed: str, value: str) -> str:
    """The user's own spelling stays while it is still true."""
    is_true = value and (likeness(typed, value) == Likeness.SAME or may_be_same(typed, value))
    return typed if not typed or is_true else value
