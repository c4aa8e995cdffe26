"""Names in a series: "Woolf: <i>Orlando</i>, <i>The Waves</i>" is two rows, though one title was read."""

from collections.abc import Iterator
from itertools import pairwise

from extraction.records.entries import Entry
from extraction.records.gaps import CLOSERS, Gap, GapKind

_COMMAS = set(",;，；、")
_SEMICOLONS = (";", "；")
_LONGEST = 12
"""More words than this are a remark."""


def series_around(entry: Entry, first: int, last: int) -> Iterator[tuple[int, int]]:
    """The stretches beside a value that are set off as it is, with only a comma between."""
    for step in (-1, 1):
        edge = last if step > 0 else first
        while _is_seam(entry.gaps[edge]):
            other = edge + step
            while entry.gaps[other].kind < GapKind.LINE and (
                entry.in_markup[other] or entry.in_brackets[other]
            ):
                other += step
            yield min(edge, other), max(edge, other)
            edge = other


def series_to_end(entry: Entry, first: int, last: int) -> list[tuple[int, int]]:
    """For a value that usually ends its entry: the others that semicolons part from it, up to that end."""
    cuts = [
        n for n, gap in enumerate(entry.gaps) if gap.text.strip() in _SEMICOLONS and gap.kind < GapKind.LINE
    ]
    stretches = list(pairwise([*(cut for cut in cuts if cut >= last), len(entry)]))
    are_names = all(b - a <= _LONGEST and entry.shapes[a][0] == entry.shapes[first][0] for a, b in stretches)
    return stretches if last in cuts and are_names else []


def _is_seam(gap: Gap) -> bool:
    """Whether one link, emphasis or quotation ends here, and another like it starts."""
    closed, _, opened = gap.markup.partition("|")
    marks = gap.text.replace(" ", "")
    is_quoted = len(marks) >= 2 and CLOSERS.get(marks[-1], '"') == marks[0] and marks[-1] not in "([（"
    return gap.kind < GapKind.LINE and not _COMMAS.isdisjoint(marks) and (is_quoted or closed == opened != "")
