"""A page's lists before there is any example, for the user to mark one up."""

from extraction.pages import Page
from extraction.records.entries import lay_out
from extraction.records.outline import Outline
from extraction.records.regions import other_lists


def likely_lists(page: Page, count: int = 5) -> list[list[str]]:
    """The text of each record, best list first."""
    lists = other_lists(Outline(page), (), count).values()
    return [[lay_out(page, record.parts).text for record in records] for records in lists]
