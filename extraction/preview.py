"""A page's lists, for the user to take as a table."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.errors import InputError
from extraction.labels.matching.proposal import distinct_lists, propose_table
from extraction.pages import Page
from extraction.records.outline import Outline
from extraction.resolve.sources import unread
from extraction.types import Extraction, FailedSource, Proposal, SourceResult

_NO_LIST = "The page has no list."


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
