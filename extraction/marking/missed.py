"""What stands on a page as its records do, but was not read."""

from collections.abc import Sequence

import numpy as np

from extraction.marking.records import tokens_of
from extraction.pages import Page
from extraction.types import Span


def missed_entries(page: Page, used: Sequence[Span], rejected: Sequence[Span]) -> list[Span]:
    """The elements with the same tags and classes above them as a used record, that hold no known record."""
    taken = np.zeros(len(page.tokens), bool)
    for span in (*used, *rejected):
        if match := tokens_of(page, span):
            taken[match.first : match.last] = True
    # The outermost element of each stretch comes first.
    items = {(each.first, each.last): n for n, each in reversed(list(enumerate(page.elements))) if n}
    own = (items.get(match[:2]) for span in used if (match := tokens_of(page, span)))
    paths = {page.styled_paths[number] for number in own if number}
    return [
        Span(element.start, element.end)
        for (first, last), number in sorted(items.items())
        if first < last and page.styled_paths[number] in paths and not taken[first:last].any()
        if not (element := page.elements[number]).in_navigation
    ]
