"""What a correction changed beside its own rows."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from webextract.projects.advanced import advanced_of
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Row, Run
from webextract.projects.refresh.changes import Changes, NewRows, row_by_digest


def side_effects(
    before: Run,
    old: QuerySet[Row],
    run: Run,
    corrections: Sequence[Correction],
    rows: NewRows,
    changes: Changes,
) -> dict[str, Any] | None:
    """`old` and `rows` are those that were compared, among which are all that corrections name.

    None where the changes may have another cause too, or the correction is of a whole source.
    """
    known, switched = set(before.correction_ids), {*before.nonteaching_ids} ^ {*run.nonteaching_ids}
    new = [each for each in corrections if each.pk not in known or each.pk in switched]
    if not (new and all(each.records for each in new) and known <= {*run.correction_ids}):
        return None
    if run.cause != Run.Cause.CORRECTION or _inputs(before) != _inputs(run):
        return None
    own = {digest_of(ref) for each in new for ref in (*each.records, *each.others)}
    row_of = row_by_digest(old)
    old_rows = {row_of[digest] for digest in own if digest in row_of}
    own |= {digest for digest, row_id in row_of.items() if row_id in old_rows}
    new_rows = {position for position, (_, digests) in rows.items() if not own.isdisjoint(digests)}
    able = [each.pk for each in new if each.can_teach and not run.is_applied]
    others = {
        "changed": len(changes.previous.keys() - new_rows),
        "added": len(changes.added - new_rows),
        "removed": max(changes.summary["removed"] - len(old_rows) + len(new_rows - changes.added), 0),
    }
    return others | {
        "total": sum(others.values()),
        "is_earlier": new[-1] is not corrections[-1],
        "teaching": [pk for pk in able if pk not in run.nonteaching_ids],
        "nonteaching": [pk for pk in able if pk in run.nonteaching_ids],
    }


def _inputs(run: Run) -> tuple[object, ...]:
    sources = [(source.name, source.snapshot_ids) for source in run.sources.defer("regions")]
    return run.columns, run.examples, run.rules, advanced_of(run), sources
