"""A page's lists, for the user to mark an example in or to take as a table."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.labels.matching.proposal import distinct_lists, propose_table
from extraction.pages import Page
from extraction.records.entries import lay_out
from extraction.records.outline import Outline
from extraction.records.regions import other_lists
from extraction.resolve.sources import unread
from extraction.types import Extraction, FailedSource, InputError, Proposal, SourceResult

_NO_LIST = "The page has no list."


def likely_lists(page: Page, count: int = 5) -> list[list[str]]:
    """The text of each record, best list first."""
    lists = other_lists(Outline(page), (), count).values()
    return [[lay_out(page, record.parts).text for record in records] for records in lists]


def lists_to_mark(pages: Sequence[Page | FailedSource], table: Extraction | None) -> list[list[list[str]]]:
    """By source: an entry that was left out, and the likely lists where an example is needed."""
    offers = {
        a.source: [[a.offer]] for a in (table.alerts if table else ()) if a.offer and a.rejected is None
    }
    return [
        offers.get(n, [])
        + (
            likely_lists(page)
            if isinstance(page, Page) and (not table or table.sources[n].needs_example)
            else []
        )
        for n, page in enumerate(pages)
    ]


def propose(pages: Sequence[Page | FailedSource], number: int = 1) -> Proposal | None:
    """The table of one list, from the first page that has any. Raises InputError if it has too few."""
    for position, page in enumerate(pages):
        if isinstance(page, Page) and (lists := distinct_lists(Outline(page))):
            if not 1 <= number <= len(lists):
                raise InputError(f"{page.name} has no list {number}. Choose from 1 to {len(lists)}.")
            return replace(
                propose_table(*lists[number - 1]), source=position, number=number, count=len(lists)
            )
    return None


def without_a_list(pages: Sequence[Page | FailedSource]) -> Extraction:
    return Extraction(
        (),
        (),
        tuple(
            unread(page, _NO_LIST) if isinstance(page, Page) else SourceResult(page.name, error=page.error)
            for page in pages
        ),
    )
