"""A number that a page has struck out, and the one that it shows in its place, as in a sale."""

import re
from collections.abc import Collection, Iterable, Iterator

from extraction.pages.model import Page
from extraction.types import Span

_NUMBER = r"\d+(?:[.,'’ \u00a0\u202f]\d{3})*(?:[.,]\d{1,2})?"
_MAX_UNIT = 4
"""Characters, as in “R$” or “руб.”."""
_UNIT = rf"[^\s\d]{{0,{_MAX_UNIT}}}"
_AMOUNT = re.compile(rf"(?P<before>{_UNIT} ?){_NUMBER}(?P<after> ?{_UNIT})")
_DECIMALS = re.compile(r"[.,](\d{1,2})$")


def number_form(text: str) -> str:
    """What tells a price from a rating or a count: its unit, or else how many decimals it has."""
    unit = re.sub(rf"{_NUMBER}|\s", "", text)
    return unit or "0" * (len(decimals[1]) if (decimals := _DECIMALS.search(text)) else 0)


def struck_spans(page: Page, within: Span) -> Iterator[Span]:
    """The whole of each struck element that has a word in the span."""
    tokens, elements, passed = page.tokens, page.elements, 0
    for token in range(page.token_at(within.start), len(tokens)):
        if tokens.starts[token] >= within.end:
            break
        if tokens.starts[token] >= passed and (element := elements[tokens.elements[token]]).is_struck:
            while element.parent >= 0 and elements[element.parent].is_struck:
                element = elements[element.parent]
            passed = element.end
            yield Span(element.start, element.end)


def count_numbers(page: Page, within: Span, forms: Collection[str]) -> int:
    """Of those that are not struck out, and may have one of these forms."""

    def has_form(span: Span) -> bool:
        around = page.text[max(span.start - _MAX_UNIT - 1, 0) : span.end + _MAX_UNIT + 1]
        return number_form(page.quote(span)) in forms or any(f.strip("0") and f[0] in around for f in forms)

    spans = (
        Span(*found.span()) for found in re.compile(_NUMBER).finditer(page.text, within.start, within.end)
    )
    return sum(has_form(span) and not any(struck_spans(page, span)) for span in spans)


def numbers_like(page: Page, text: str, within: Span) -> list[Span]:
    """Those that are written as `text` is, and are not struck out."""
    if not (model := _AMOUNT.fullmatch(text)):
        return []
    before, after = (re.escape(model[part]).replace(r"\ ", r"\s?") for part in ("before", "after"))
    found = re.compile(rf"{before}{_NUMBER}(?![\d%]){after}").finditer(page.text, within.start, within.end)
    spans = (Span(*match.span()) for match in found if number_form(match[0]) == number_form(text))
    return [span for span in spans if not any(struck_spans(page, span))]


def replacement_of(page: Page, struck: Span, within: Span) -> Span | None:
    """The nearest number that is written like the struck one."""
    # Each side by itself, since no space need part the two numbers.
    sides = (Span(struck.end, within.end), Span(within.start, struck.start))
    found = [span for side in sides for span in numbers_like(page, page.quote(struck), side)]
    return nearest_to(struck, found) if found else None


def nearest_to(span: Span, others: Iterable[Span]) -> Span:
    return min(others, key=lambda own: max(own.start - span.end, span.start - own.end))
