"""Words to lines, and each line to the phrases that wide gaps part."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from extraction.pages.pdf.model import Phrase, Ruling, TextLine, Word
from extraction.pages.pdf.words import is_right_to_left

_SAME_LINE = 0.3
"""In ems, how far apart the middles of words on one line may be. Centred cells are half a line apart."""
_PHRASE_GAP = 0.45
"""In ems, beyond a typed space. Two spaces and TeX's space after a full stop are narrower."""
_RAISED = 0.65
"""In ems, the furthest that a superscript is off its line."""
_WIDER = 1.25
"""Times a typed space. Kerning and overhanging letters change a gap less."""
_MAX_STRETCH = 2.0
"""In ems, the widest space that justified text is taken to have."""
_EVEN = 0.2
"""In ems, how much the spaces of a justified line differ, as letters overhang them."""
_OVERPRINT = -0.4
"""In ems, the gap at which a word is printed over the one before: a cell has run into the next."""


def lines_of(words: Iterable[Word], walls: Sequence[Ruling] = ()) -> list[TextLine]:
    """From top to bottom. An upright ruling among `walls` parts phrases however close they are."""
    rows: list[list[list[Word]]] = []
    for run in sorted(_runs(words), key=lambda run: run[0].middle):
        first = rows[-1][0][0] if rows else None
        if first and run[0].middle - first.middle <= _SAME_LINE * min(first.style.size, run[0].style.size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [_line(runs, walls) for runs in rows]


def _gap(before: Word, word: Word) -> float:
    return (word.left - before.right) / max(before.style.size, word.style.size)


def _is_near(before: Word, word: Word) -> bool:
    return _OVERPRINT < _gap(before, word) < _PHRASE_GAP + before.space / before.style.size


def _runs(words: Iterable[Word]) -> list[list[Word]]:
    """Words that were drawn one after the other stay together, with their superscripts."""
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.order):
        last = runs[-1][-1] if runs else None
        size = max(word.style.size, last.style.size) if last else 0
        if last and _is_near(last, word) and abs(word.baseline - last.baseline) < _RAISED * size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _line(runs: list[list[Word]], walls: Sequence[Ruling]) -> TextLine:
    words = [word for run in sorted(runs, key=lambda run: run[0].left) for word in run]
    crossing = [wall.at for wall in walls if wall.start < words[0].middle < wall.end]
    is_justified = _is_justified(words)
    space = max(word.space / word.style.size for word in words)
    groups = [[words[0]]]
    for before, word in pairwise(words):
        is_walled = any(before.right - 1 <= at <= word.left + 1 for at in crossing)
        # Accounts print the currency at the far left of an amount's cell.
        is_amount = len(groups[-1]) == 1 and _is_currency(before.text) and any(map(str.isdigit, word.text))
        # Where spaces are typed, a gap without one is a cell's edge as soon as it is wider than they are.
        is_edge = not before.space and _gap(before, word) > _WIDER * space > 0
        if not is_walled and (is_amount or (not is_edge and (is_justified or _is_near(before, word)))):
            groups[-1].append(word)
        else:
            groups.append([word])
    return TextLine([Phrase(_in_reading_order(group)) for group in groups])


def _is_currency(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def _is_justified(words: list[Word]) -> bool:
    gaps = [_gap(*pair) for pair in pairwise(words) if not pair[1].is_attached]
    if len(gaps) < 2 or min(gaps) < 0 or max(gaps) > _MAX_STRETCH or max(gaps) - min(gaps) > _EVEN:
        return False
    return 2 * sum(any(map(str.isalpha, word.text)) for word in words) > len(words)


def _in_reading_order(words: list[Word]) -> list[Word]:
    if 2 * sum(is_right_to_left(word.text) for word in words) < len(words):
        return words
    runs = groupby(reversed(words), lambda word: is_right_to_left(word.text))
    return [word for is_backward, run in runs for word in list(run)[:: 1 if is_backward else -1]]
