"""A part's values as a person would copy them."""

from collections.abc import Sequence

from extraction.arrays import Ints
from extraction.limits import MAX_CELL_LENGTH
from extraction.pages.model import Page, Part
from extraction.records.entries import lay_out
from extraction.records.value_spans import Convention, value_span

_SIGNS = Convention(frozenset("$"), frozenset("$%"))
_SENTENCE_WORDS = 8


def quote_values(page: Page, spans: Ints, examples: Sequence[str] = ()) -> tuple[str, ...]:
    """With their signs and currencies, and with the other marks that `examples` keep at their ends."""
    shown = Convention.of(examples)
    return tuple(_quote(page, first, last, shown) if last else "" for first, last in spans.tolist())


def _quote(page: Page, first: int, last: int, shown: Convention) -> str:
    start, end = max(first - 1, 0), min(last + 1, len(page.tokens))
    line = page.lines[page.tokens.lines[last - 1]]
    is_prose = last - first >= _SENTENCE_WORDS and line.last == last
    leading = _SIGNS.leading if _may_have_sign(page, first, first - 1) else set()
    trailing = _SIGNS.trailing if _may_have_sign(page, last - 1, last) else set(".。" * is_prose)
    convention = Convention(shown.leading | leading, shown.trailing | trailing)
    span = value_span(lay_out(page, (Part(start, end),)), first - start, last - start, convention)
    return page.quote(span)[:MAX_CELL_LENGTH]


def _may_have_sign(page: Page, token: int, neighbour: int) -> bool:
    """A currency between two numbers belongs to the one that it touches, or else to the first."""
    if not page.words[token].isdecimal():
        return False
    if not (0 <= neighbour < len(page.words) and page.words[neighbour].isdecimal()):
        return True
    left, right = sorted((token, neighbour))
    gap = page.text[page.tokens[left].end : page.tokens[right].start]
    belongs_to_right = gap[0].isspace() and not gap[-1].isspace()
    return "\n" in gap or belongs_to_right == (token == right)
