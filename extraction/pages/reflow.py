"""Which lines of plain text only go on from the one before, because that was full."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from extraction.pages.model import Break, Line

_LEAST_WIDTH = 28
"""Nobody wraps text more narrowly."""
_SLACK = 0.92
"""Lines that were broken by hand may end so far short of the longest."""
_NEARLY_ALL = 0.85
_LEAST_BREAKS = 2
_LEAST_PARAGRAPHS, _LONGEST_PARAGRAPH, _SHORT = 4, 6, 0.8
"""Without an indent, only paragraphs of few lines whose last are short tell wrapping from a table's rows."""


def continuations(text: str, lines: Sequence[Line], widths: dict[int, int]) -> Iterator[int]:
    """`widths` has the column at which each line of preformatted text ends, by its number."""
    blocks = defaultdict(list)
    for number in widths:
        blocks[lines[number].block].append(number)
    for numbers in blocks.values():
        ranked = sorted(widths[number] for number in numbers)
        width = ranked[-1 - len(ranked) // 20]  # a long address may stick out
        if width < _LEAST_WIDTH:
            continue
        for breaks in _kinds_of_break(lines, numbers, widths, width):
            words = (len(text[lines[n].start : lines[n].end].split(maxsplit=1)[0]) for n in breaks)
            full = [
                n for n, word in zip(breaks, words, strict=True) if widths[n - 1] + 1 + word > _SLACK * width
            ]
            if len(full) >= max(_LEAST_BREAKS, _NEARLY_ALL * len(breaks)):
                yield from full


def _kinds_of_break(
    lines: Sequence[Line], numbers: Sequence[int], widths: dict[int, int], width: int
) -> Iterator[list[int]]:
    """Lines that may all be continuations: those of one hanging indent, and those within paragraphs."""
    inner = [n for before, n in pairwise(numbers) if n == before + 1 and lines[n].before == Break.LINE]
    hanging: dict[int, list[int]] = defaultdict(list)
    for n in inner:
        indent, before = lines[n].indent, lines[n - 1].indent
        if indent > before or (indent == before and hanging[indent][-1:] == [n - 1]):
            hanging[indent].append(n)
    yield from hanging.values()
    lasts = set(numbers).difference(n - 1 for n in inner)
    is_prose = len(lasts) >= max(_LEAST_PARAGRAPHS, len(numbers) / _LONGEST_PARAGRAPH)
    if is_prose and fmean(widths[n] for n in lasts) < _SHORT * width:
        yield inner
