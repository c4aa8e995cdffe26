"""What to put before the user: the records worth a look, and the rows that one might be merged with."""

import re

from django.db.models import Q
from rapidfuzz import fuzz

from webextract.projects.filters import TableFilter, filtered_rows
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Record, Row, Run

Kind = Correction.Kind

MAX_PARTNERS = 6
_CONTENDERS = 200


def open_questions(run: Run) -> list[tuple[Record, float]]:
    """Each record with its gain, the most useful first."""
    gains = open_gains(run)
    records = Record.objects.select_related("source").defer("source__lists", "source__regions").in_bulk(gains)
    return [(records[pk], gain) for pk, gain in gains.items() if pk in records]


def open_gains(run: Run) -> dict[int, float]:
    """By record id. An answer closes its question before the table has learned it."""
    answers = run.project.corrections.filter(kind__in=(Kind.REREAD, Kind.ACCEPT, Kind.CONFIRM, Kind.REJECT))
    digests = {digest_of(ref) for refs in answers.values_list("records", flat=True) for ref in refs}
    gains = dict(run.questions)
    asked = Record.objects.filter(pk__in=gains).values_list("pk", "digest") if digests else ()
    closed = {pk for pk, digest in asked if digest in digests}
    return {pk: gain for pk, gain in gains.items() if pk not in closed}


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
