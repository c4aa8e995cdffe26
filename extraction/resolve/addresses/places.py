"""The links and images of each record, and how each of them stands in it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.pages import Page
from extraction.pages.model import OBJECT, Break, Link
from extraction.resolve.addresses.columns import host_of, plain_address
from extraction.types import Record, SourceResult, Span

# How many tokens may part a record from a link that stands beside it.
_REACH = 30
_MAX_LINKS = 100
_LONGEST_LABEL = 3
_EXTENSION = re.compile(r"\.([a-z]\w{1,4})(?:[?#]|$)")


@dataclass(frozen=True)
class Place:
    """One address of one link or image, in one record."""

    address: str
    is_image: bool
    variant: int
    """Which of an image's addresses it is."""
    span: Span
    """The link's text, or the empty spot where it stands."""
    traits: frozenset[str]
    """Each is its kind, a space and its value."""


class _Range(NamedTuple):
    first: int
    last: int


def places_of(page: Page, source: SourceResult) -> list[list[Place]]:
    """For each of the source's records, in the page's order."""
    uses = Counter((link.is_image, link.written[0]) for link in page.links)
    links = sorted(page.links, key=lambda link: page.elements[link.element].first)
    firsts = [page.elements[link.element].first for link in links]
    ranges = _own_ranges(page, source)
    order = sorted(set(ranges.values()))
    held = {link.element: link for link in links if not link.is_image}
    owned, found = _copied_links(page), []
    for record in source.records:
        own = ranges[record.spans]
        position = bisect_left(order, own)
        before = order[position - 1] if position else None
        after = order[position + 1] if position + 1 < len(order) else None
        low = min(max(own.first - _REACH, before.last if before else 0), own.first)
        high = max(min(own.last + _REACH, after.first if after else len(page.tokens)), own.last)
        near = links[bisect_left(firsts, low) : bisect_right(firsts, high)][:_MAX_LINKS]
        near = [link for link in near if not page.is_copied(Span(*[page.elements[link.element].start] * 2))]
        sides = {link: side for link in near if (side := _side(page, link, own, before, after))}
        # A link may enclose the whole record, or stand in the heading that it borrows.
        for span in (*record.spans, *(cell.span for cell in record.cells.values())):
            for element in _ancestors(page, page.tokens.elements[_tokens_in(page, span).first]):
                if element in held:
                    sides.setdefault(held[element], "inside")
        copied = [span for span in record.spans if page.is_copied(span)]
        for owner in {page.elements[page.field_of(page.token_at(s.start))].parent for s in copied}:
            sides |= dict.fromkeys(owned[owner], "inside")
        found.append(dict(sorted(sides.items())))
    return [
        list(_describe(page, record, sides, uses))
        for record, sides in zip(source.records, _settled(found), strict=True)
    ]


def _copied_links(page: Page) -> dict[int, list[Link]]:
    """By the object that holds one other page's fields."""
    owned = defaultdict(list)
    for link in page.links if page.copies else ():
        owners = (index for index in _ancestors(page, link.element) if page.elements[index].tag == OBJECT)
        owned[next(owners, 0)].append(link)
    return owned


def _settled(found: Sequence[dict[Link, str]]) -> list[dict[Link, str]]:
    """A link between two records is beside both. Those at the list's two ends show whose it is."""
    leading = {link for sides in found for link, side in sides.items() if side == "before"}
    trailing = {link for sides in found for link, side in sides.items() if side == "after"}
    leads = Counter(link.is_image for link in leading)
    leads.subtract(link.is_image for link in trailing)
    losers = {(link, "after" if leads[link.is_image] >= 0 else "before") for link in leading & trailing}
    return [{link: side for link, side in sides.items() if (link, side) not in losers} for sides in found]


def _own_ranges(page: Page, source: SourceResult) -> dict[tuple[Span, ...], _Range]:
    """Each record's tokens, without the headings and spanning cells that records before it have too."""
    ranges, passed = {}, 0
    everyone = {record.spans for records in (source.records, source.rejected) for record in records}
    for spans in sorted(everyone, key=lambda spans: max(span.end for span in spans)):
        end = max(span.end for span in spans)
        own = [span for span in spans if not page.is_copied(span)] or spans
        start = min((span.start for span in own if span.start >= passed), default=own[-1].start)
        ranges[spans], passed = _tokens_in(page, Span(start, end)), end
    return ranges


def _tokens_in(page: Page, span: Span) -> _Range:
    first = page.token_at(span.start)
    return _Range(first, max(bisect_left(page.tokens, span.end, key=lambda token: token.start), first + 1))


def _ancestors(page: Page, element: int) -> Iterator[int]:
    """The element, and the few above it: a link lies near its text."""
    for _ in range(12):
        if element < 0:
            return
        yield element
        element = page.elements[element].parent


def _side(page: Page, link: Link, own: _Range, before: _Range | None, after: _Range | None) -> str:
    """Where the link stands to the record; empty if the markup gives it to a neighbour, or to no record."""
    element = page.elements[link.element]
    if element.first < own.last and own.first < element.last:
        return "inside"
    is_before = element.last <= own.first
    rival = before if is_before else after
    # A link that follows a line's text belongs to that line.
    if is_before and link.follows_text and rival and rival.last == element.first:
        return ""

    def holds(index: int, other: _Range | None) -> bool:
        return bool(
            other and page.elements[index].first < other.last and other.first < page.elements[index].last
        )

    above = _ancestors(page, page.tokens.elements[own.first])
    container = next((index for index in above if holds(index, before) or holds(index, after)), -1)
    scope = next((i for i in _ancestors(page, link.element) if holds(i, own) or holds(i, rival)), -1)
    distance = own.first - element.last if is_before else element.first - own.last
    # Among several records, only a link right beside this one may be its own.
    if (
        scope < max(container, 0)
        or not holds(scope, own)
        or (scope == container and distance > _LONGEST_LABEL)
    ):
        return ""
    if scope == container and not is_before and not link.follows_text and _opens_line(page, own.last):
        return ""
    return "before" if is_before else "after"


def _opens_line(page: Page, token: int) -> bool:
    """Whether a plain line break comes before the token: what stands after that is on its line."""
    return token < len(page.tokens) and page.lines[page.tokens.lines[token]].before == Break.LINE


def _describe(
    page: Page, record: Record, sides: dict[Link, str], uses: Counter[tuple[bool, str]]
) -> Iterator[Place]:
    seen: Counter[object] = Counter()
    for link, side in sides.items():
        element = page.elements[link.element]
        if element.first < element.last:
            span = Span(page.tokens.starts[element.first], page.tokens.ends[element.last - 1])
        else:
            low, high = min(s.start for s in record.spans), max(s.end for s in record.spans)
            spot = page.tokens.starts[element.first] if element.first < len(page.tokens) else high
            span = Span(*[min(max(spot, low), high)] * 2)
        steps = [page.elements[index] for index in _ancestors(page, link.element)][:3]
        path = "/".join(f"{step.tag}.{step.style}" for step in steps)
        columns = [n for n, c in record.cells.items() if c.span.start < span.end and span.start < c.span.end]
        traits = {
            f"side {side}",
            f"path {path}",
            f"step {element.style}",
            f"rank {side} {path} {seen[side, path]}",
            f"shared {uses[link.is_image, link.written[0]] > 2}",
            *(f"on {name}" for name in columns),
        }
        if not columns and not link.is_image and element.last - element.first <= _LONGEST_LABEL:
            traits.add(f"label {' '.join(page.words[element.first : element.last])}")
        seen[side, path] += 1
        for variant, address in enumerate(link.addresses):
            yield Place(address, link.is_image, variant, span, frozenset({*traits, *_form_of(address)}))


def _form_of(address: str) -> Iterator[str]:
    host, path = host_of(address), plain_address(address)
    folder, slash, _ = path.removeprefix(host).lstrip("/").replace("?", "/").partition("/")
    yield f"host {host}"
    yield f"folder {folder if slash else ''}"
    if extension := _EXTENSION.search(path.removeprefix(host)):
        yield f"extension {extension[1]}"
