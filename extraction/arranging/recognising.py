"""Tells pages that are one record each from pages that list records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.arranging.blocks import CAPTION, PATH, wording
from extraction.arranging.item_page import ItemPage
from extraction.arranging.items import Pages, fields_of, is_item, item_pages, sample_of
from extraction.arranging.shown import shown_list
from extraction.arranging.teaching import Taught, teach
from extraction.arranging.usual_fields import usual_layout
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.records.candidates import candidate_lists
from extraction.records.find import find_letters, specificity
from extraction.records.looks import ALIKE
from extraction.records.row_matches import is_convincing
from extraction.resolve.addresses.columns import host_of
from extraction.types import Examples

_SAME_TEMPLATE = 0.4
"""The share of their kinds of element that two pages of one template have in common, at least."""
_MAX_EXAMPLES = 12
_MOST_OF_IT = 0.6
_LONG_LIST = 20
"""So many records like an example's are no sections of an item page."""


def templates(pages: Mapping[int, Page]) -> list[list[int]]:
    """The pages, by their numbers, in groups of one site's one template."""
    groups: list[tuple[str, list[set[tuple[str, str, str, str]]], list[int]]] = []
    for number, page in sorted(pages.items(), key=lambda pair: pair[1].name):
        host, elements = host_of(page.sheets[0].url), page.elements
        kinds = {
            (elements[e.parent].tag, elements[e.parent].style, e.tag, e.style) for e in elements if e.is_block
        }
        for own_host, known, numbers in groups:
            if own_host == host and any(len(kinds & k) >= _SAME_TEMPLATE * len(kinds | k) for k in known):
                known.append(kinds)
                numbers.append(number)
                break
        else:
            groups.append((host, [kinds], [number]))
    return [sorted(numbers) for _, _, numbers in groups]


class Lesson(NamedTuple):
    """What the examples show of some pages."""

    holds_examples: bool = False
    layout: Layout | None = None
    """None for lists."""


def taught_items(pages: Pages, examples: Examples | None) -> Lesson:
    taught = _example_pages(pages, examples.rows[:_MAX_EXAMPLES]) if examples and len(pages) > 1 else []
    if not examples or not taught or _are_lists(taught, pages):
        return Lesson(bool(taught))
    sample = sample_of(pages, (page for page, _ in taught))
    layout = Layout("items", tuple(teach(examples.columns, taught, sample)))
    others = [page for page in sample if all(page is not own for own, _ in taught)] or sample
    fitting = sum(is_item(fields_of(page, layout.locators), layout.locators) for page in others)
    return Lesson(True, layout if 2 * fitting >= len(others) and _share_fitting(layout, sample) else None)


def untaught_items(pages: Pages, known: Sequence[Layout], *, may_guess: bool) -> Layout | None:
    """For pages that hold no example: a known layout that fits, or else one from the pages alone."""
    known = [layout for layout in known if layout.kind == "items"]
    sample = sample_of(pages) if known or (may_guess and len(pages) > 1) else []
    best = max(known, key=lambda layout: _share_fitting(layout, sample), default=None)
    if best and _share_fitting(best, sample) > 0.5:
        return best
    return usual_layout(sample) if may_guess and len(sample) > 1 else None


def _share_fitting(layout: Layout, sample: Sequence[ItemPage]) -> float:
    found = (fields_of(page, layout.locators) for page in sample)
    sure = ([field for field in fields if not field.is_doubtful] for fields in found)
    return sum(is_item(fields, layout.locators) for fields in sure) / max(len(sample), 1)


def _example_pages(pages: Pages, rows: Sequence[Sequence[str]]) -> list[Taught]:
    """For each example the page that holds most of it. Another page may show it among “related items”."""
    best: dict[int, tuple[tuple[float, ...], ItemPage]] = {}
    for page in item_pages(pages, sorted(pages)):
        for number, row in enumerate(rows):
            if (hold := _hold(page, row)) and (number not in best or hold > best[number][0]):
                best[number] = hold, page
    return [(best[number][1], rows[number]) for number in sorted(best, key=lambda n: tuple(rows[n]))]


def _hold(page: ItemPage, row: Sequence[str]) -> tuple[float, ...]:
    shown = {value: find_letters(page.page, value) for value in row if value.strip()}
    held = [value for value in shown if shown[value] or value == page.name or page.may_have_in_data(value)]
    weight = sum(map(specificity, held))
    if not held or not is_convincing(weight, len(held), tuple(shown)):
        return ()
    places = [match.first for value in held for match in shown[value]]
    return round(weight, 6), any(_in_title(page.page, token) for token in places), -min(places, default=0)


def _in_title(page: Page, token: int) -> bool:
    return page.elements[page.lines[page.tokens.lines[token]].block].tag == "h1"


def _are_lists(taught: Sequence[Taught], pages: Pages) -> bool:
    rows_of: dict[ItemPage, list[Sequence[str]]] = {}
    for page, row in taught:
        rows_of.setdefault(page, []).append(row)
    if 2 * len(rows_of) <= len({tuple(row) for _, row in taught}):
        return True
    verdicts = [len(rows) > 1 or _is_listed(page, rows[0], pages) for page, rows in rows_of.items()]
    return 2 * sum(verdicts) >= len(verdicts)


def _is_listed(item: ItemPage, row: Sequence[str], pages: Pages) -> bool:
    """Whether the example is one record of several, and its values are not named by the template."""
    page = item.page if item.page.lists else replace(item.page, lists=candidate_lists(item.page))
    if not (shown := shown_list(page, [row])):
        return False
    (holder,) = shown.holders
    found, held = ([row[column] for column in own] for own in (holder.on_page, holder.in_record))
    peers = sum(record.likeness >= ALIKE for record in shown.records)
    is_whole = sum(map(specificity, held)) >= _MOST_OF_IT * sum(map(specificity, found))
    if peers < 2 or not is_whole or len(held) < min(len(found), 2):
        return False
    if peers >= _LONG_LIST and len(held) == len(found) > 1:
        return True
    other = next(item_pages(pages, (name for name in sorted(pages) if name != item.name)), None)
    return not other or 2 * sum(_named_values(item, other, found)) <= len(found)


def _named_values(item: ItemPage, other: ItemPage, values: Sequence[str]) -> Iterator[bool]:
    """For each, whether it is the page's title, or has a caption or markup that both pages have once."""
    own_words = set(wording(" ".join(values)).split())
    blocks, others = item.shown, other.shown
    titles = sum(element.tag == "h1" for element in item.page.elements)
    for value in values:
        yield any(
            (titles == 1 and _in_title(item.page, place.block.first))
            or any(
                blocks.counts[trait] == others.counts[trait] == 1 and own_words.isdisjoint(trait.split()[1:])
                for trait in place.block.of_kind(CAPTION, PATH)
            )
            for place in item.places(value, in_data=False)
            if place.block.first < place.block.last
        )
