"""A page's lists, for the user to mark an example in."""

from collections.abc import Sequence

from extraction.pages import Page
from extraction.records.entries import lay_out
from extraction.records.outline import Outline
from extraction.records.regions import other_lists
from extraction.types import Extraction, FailedSource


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
