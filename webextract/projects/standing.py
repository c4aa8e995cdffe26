"""What a new table makes of each correction: it is in force, overruled, or not applied."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from extraction import corrections as engine
from extraction.types import Extraction
from webextract.projects.engine_corrections import NOT_LEARNED, EngineCorrections
from webextract.projects.models import Correction, Run

Kind = Correction.Kind


def note_standing(run: Run, extraction: Extraction, translated: EngineCorrections) -> list[Correction]:
    """Returns those in force, wholly or in part. The caller saves the run."""
    ids = {column["name"]: str(column["id"]) for column in run.columns}
    lost, overruled = set(extraction.lost_corrections), set(extraction.overruled_corrections)
    # By correction, then by column id, or "" for one that names none.
    holds: dict[int, dict[str, bool]] = defaultdict(dict)
    for position, (owner, part) in enumerate(zip(translated.owners, translated.for_engine, strict=True)):
        for name in _columns(part) if position not in lost else ():
            own, column = holds[owner], ids.get(name, "")
            own[column] = own.get(column, False) or (position, name) not in overruled

    changed, examples = [], [example.cells for example in run.project.examples.all()]
    for each in translated.stored:
        if each.kind in NOT_LEARNED:
            is_kept = each.kind == Kind.KEEP or _is_example(each, examples)
            holds[each.pk] = {id_: is_kept for id_ in each.values if id_ in ids.values()}
        own = holds[each.pk]
        standing = (bool(own) and not any(own.values()), [id_ for id_ in each.values if not own.get(id_)])
        if standing != (each.is_overruled, each.lapsed_columns):
            each.is_overruled, each.lapsed_columns = standing
            changed.append(each)
    # A run that fails leaves the table before it on show.
    if extraction.rows:
        Correction.objects.bulk_update(changed, ["is_overruled", "lapsed_columns"], batch_size=500)
    run.lost_correction_ids = [each.pk for each in translated.stored if not holds[each.pk]]
    return [each for each in translated.stored if any(holds[each.pk].values())]


def _columns(part: engine.Correction) -> list[str]:
    if isinstance(part, engine.Confirm):
        return [name for name, _ in part.values]
    return [part.column if isinstance(part, engine.Reread | engine.Override | engine.ChooseFormat) else ""]


def _is_example(promoted: Correction, examples: Sequence[Mapping[str, str]]) -> bool:
    """Whether the examples, as typed, still have the row. The user can edit or remove it."""
    return any(all(promoted.values.get(id_, cell) == cell for id_, cell in row.items()) for row in examples)
