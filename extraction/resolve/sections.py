"""The records' sections as a column, and the sections and lists that a caller chooses by name."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from extraction.corrections import ChooseRegion
from extraction.errors import InputError
from extraction.records.listing import Listing
from extraction.records.regions import section_starts
from extraction.types import Reading, Record, SourceResult

_MAX_NAMED = 30


def with_sections(result: SourceResult, listing: Listing, column: str) -> SourceResult:
    """A record before the page's first heading gets none."""
    page, headings = listing.page, section_starts(listing.entries)
    firsts, entries = [part.first for part in headings], dict(zip(listing.refs, listing.entries, strict=True))

    def filled(record: Record) -> Record:
        if not (count := bisect_right(firsts, entries[replace(record.ref, row=0)].bounds[0])):
            return record
        # The heading is a fact of the page, so it is right if the record is one at all.
        span, confidence = page.span_of(headings[count - 1]), max(r.confidence for r in record.cells.values())
        return replace(record, cells=record.cells | {column: Reading(page.quote(span), confidence, span)})

    return replace(result, records=tuple(map(filled, result.records)))


def regions_named(name: str, sources: Sequence[SourceResult], *, included: bool) -> list[ChooseRegion]:
    """On every source, whatever the case. The start of a name is enough where no other starts so."""
    regions = [
        (_folded(each.name), ChooseRegion(s.name, each.name, included)) for s in sources for each in s.regions
    ]
    wanted, names = _folded(name), {folded for folded, _ in regions}
    # A long name has been cut short, but the user may have copied it whole.
    found = names & {wanted} or {
        n for n in names if wanted and (n.startswith(wanted) or (n[-1:] == "…" and wanted.startswith(n[:-1])))
    }
    if len(found) != 1:
        others = [*dict.fromkeys(f"“{choice.name}”" for n, choice in regions if n in (found or names))]
        listed = ", ".join(others[:_MAX_NAMED]) + f" and {len(others) - _MAX_NAMED:,} more" * (
            len(others) > _MAX_NAMED
        )
        problem = "Several sections or lists start with" if found else "No section or list is named"
        raise InputError(f"{problem} “{name}”. Choose from {listed}.")
    return [choice for folded, choice in regions if folded in found]


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
