"""What to ask the user about: matched sources, records, values that don't parse, rows that may be one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q
from rapidfuzz import fuzz

from webextract.projects.column_summary import Unparsed, unparsed_values
from webextract.projects.filters import TableFilter, filtered_rows
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Record, Row, Run, RunSource

Kind = Correction.Kind

MAX_QUESTIONS = 200
"""Of each kind."""
MAX_PARTNERS = 6
_CONTENDERS = 200


@dataclass(frozen=True)
class Pair:
    """Two rows, by id, that were kept apart but may be one thing."""

    row: int
    other: int
    probability: float


def open_matches(run: Run) -> list[RunSource]:
    """The least sure first. A source whose answer could not be applied is asked about again."""
    sources = list(run.sources.filter(matching__isnull=False).defer("regions"))
    answered = {each.source for each in _unlearned(run, Kind.TEACH)} if sources else ()
    return sorted((source for source in sources if source.name not in answered), key=_least_confidence)


def _least_confidence(source: RunSource) -> float:
    columns = source.matching["columns"].values()
    return float(source.matching["confidence"] * min(column["confidence"] for column in columns))


def open_questions(run: Run) -> list[tuple[Record, float]]:
    """Each record with its gain, the most useful first."""
    gains = open_gains(run)
    records = Record.objects.select_related("source").defer("source__regions").in_bulk(gains)
    return [(records[pk], gain) for pk, gain in gains.items() if pk in records]


def open_gains(run: Run) -> dict[int, float]:
    """By record id. An answer closes its question before the table has learned it."""
    answers = run.project.corrections.filter(kind__in=(Kind.REREAD, Kind.ACCEPT, Kind.CONFIRM, Kind.REJECT))
    digests = {digest_of(ref) for refs in answers.values_list("records", flat=True) for ref in refs}
    gains = dict(run.questions)
    asked = Record.objects.filter(pk__in=gains).values_list("pk", "digest") if digests else ()
    closed = {pk for pk, digest in asked if digest in digests}
    return {pk: gain for pk, gain in gains.items() if pk not in closed}


def open_pairs(run: Run) -> list[Pair]:
    """The likeliest first. One waits while a correction of either row is being learned."""
    if not run.duplicates:
        return []
    pairs = [Pair(*each) for each in run.duplicates]
    digests = digests_of_rows(pk for pair in pairs for pk in (pair.row, pair.other))
    row_of = {digest: pk for pk, own in digests.items() for digest in own}
    answers = run.project.corrections.filter(kind__in=(Kind.JOIN, Kind.SEPARATE, Kind.APART))
    answered = {
        frozenset((row_of.get(digest_of(one)), row_of.get(digest_of(other))))
        for ones, others in answers.values_list("records", "others")
        for one in ones
        for other in others
    }
    moving = {
        row_of.get(digest) for digest in _subjects(_unlearned(run, Kind.JOIN, Kind.SEPARATE, Kind.REJECT))
    }
    return [
        pair
        for pair in pairs
        if {pair.row, pair.other} not in answered and moving.isdisjoint((pair.row, pair.other))
    ]


def open_values(run: Run) -> list[Unparsed]:
    """Each text is asked about once in its column, until the user has kept or confirmed it."""
    if not run.parsed_column_ids:
        return []
    said = run.project.corrections.filter(kind__in=(Kind.KEEP, Kind.CONFIRM))
    kept = {item for values in said.values_list("values", flat=True) for item in values.items()}
    # A format that was just chosen may answer all of its column's.
    settling = {int(pk) for each in _unlearned(run, Kind.FORMAT) for pk in each.values}
    found = unparsed_values(run, sorted(set(run.parsed_column_ids) - settling), MAX_QUESTIONS + len(kept))
    asked = [each for each in found if (str(each.column_id), each.value) not in kept][:MAX_QUESTIONS]
    if changing := asked and _subjects(_unlearned(run, Kind.OVERRIDE, Kind.REREAD, Kind.REJECT)):
        digests = digests_of_rows(each.row for each in asked)
        return [each for each in asked if changing.isdisjoint(digests[each.row])]
    return asked


def digests_of_rows(row_ids: Iterable[int]) -> dict[int, list[str]]:
    """Of each row's records, which name it in any run."""
    digests = defaultdict(list)
    for row_id, digest in (
        Record.objects.filter(row__in=set(row_ids))
        .order_by("source", "position")
        .values_list("row", "digest")
    ):
        digests[row_id].append(digest)
    return digests


def _unlearned(run: Run, *kinds: Correction.Kind) -> Iterable[Correction]:
    """Those that the table doesn't show yet."""
    return run.project.corrections.filter(kind__in=kinds, pk__gt=max(run.correction_ids, default=0))


def _subjects(corrections: Iterable[Correction]) -> set[str]:
    return {digest_of(ref) for each in corrections for ref in (*each.records, *each.others)}


def merge_partners(row: Row, search: str) -> list[Row]:
    """The rows that hold the words searched for, or else one of this row's longest; the most alike first."""
    others = filtered_rows(row.run, TableFilter(q=search)).exclude(pk=row.pk)
    if search:
        contenders = set(others[:_CONTENDERS])
    else:
        words = sorted(dict.fromkeys(re.findall(r"\w+", row.search_text)), key=len, reverse=True)[:4]
        # Word by word, so that a common one cannot crowd the others out.
        conditions = [Q(search_text__contains=word[:200]) for word in words]
        contenders = {other for each in conditions for other in others.filter(each)[:_CONTENDERS]}
    return sorted(
        contenders,
        key=lambda other: (-fuzz.token_set_ratio(row.search_text, other.search_text), other.position),
    )[:MAX_PARTNERS]
