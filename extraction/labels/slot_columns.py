"""Which slot is which column: the one that gives the examples back whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import NamedTuple

from extraction.labels.slot_values import (
    ANY_ASIDE,
    ANY_TEXT,
    NUMBER,
    ColumnSlot,
    SlotValue,
    attributes_of,
    read_above,
    read_slot,
    setting_of,
    stretch_of,
    with_parents,
)
from extraction.pages.model import FIELD, Page
from extraction.records.find import Match, find_in_entry, in_attribute, spellings
from extraction.records.listing import Listing
from extraction.records.numerals import numerals_differ, with_cents
from extraction.records.struck import count_numbers, number_form, struck_spans
from extraction.records.tables import tables_of
from extraction.records.trees import TEXT, Node
from extraction.types import Span
from extraction.values.numbers import decimal_mark_of
from extraction.values.words import TOKEN, words_of

_MAX_EXAMPLES = 12
_MAX_OCCURRENCES = 6
_LONGEST_AFFIX = 40
_NUMERIC = re.compile(r"\D{0,4}\d[\d\W]*\D{0,4}")
_ASIDE = re.compile(r"\([^()]*\)$")
_MARKED = re.compile(r".*[\]†‡,;:，；：]", re.DOTALL)


class Shown(NamedTuple):
    """A record's value for one column, as the user gave it."""

    record: int
    value: str
    match: Match | None
    """Where its words were found in the visible text."""
    is_pinned: bool = False
    """Whether the user meant just that place, and no other with the same words."""


class _Occurrence(NamedTuple):
    node: Node
    parent: Node
    attribute: str
    span: Span
    """In the page's text, or in the attribute."""


class _Example(NamedTuple):
    shown: Shown
    tree: Node
    occurrences: list[_Occurrence]


def slots_for(listing: Listing, name: str, shown: Sequence[Shown]) -> list[ColumnSlot]:
    """The slots that give these values back, best first."""
    page, examples = listing.page, []
    for each in shown[:_MAX_EXAMPLES]:
        tree = listing.alignment.tree(each.record)
        examples.append(_Example(each, tree, list(_occurrences(listing, tree, each))))
    stated = [example for example in examples if example.shown.value]
    seen = frozenset(node.slot for example in examples for node in example.tree.walk())
    proposals = {(o.node.slot, o.attribute, o.span): o for e in stated[:2] for o in e.occurrences}
    ranks, mark = {}, decimal_mark_of(example.shown.value for example in stated)
    for column in dict.fromkeys(_column_at(page, seed, stated, seen) for seed in proposals.values()):
        read = [read_slot(page, example.tree, column) for example in examples]
        pairs = [
            (e.shown, _text_of(page, value, mark), value) for e, value in zip(examples, read, strict=True)
        ]
        exact = sum(_is_same(each.value, text) for each, text, _ in pairs if each.value)
        missed = [
            each
            for each, text, value in pairs
            if each.value and not _is_same(each.value, text)
            if not (value and not value.place and _covers(listing, each, value.span))
        ]
        # An example that another source worded may not be here at all, which says nothing against the slot.
        if 2 * len(missed) < len(stated) and not any(each.match and each.match.is_whole for each in missed):
            node = next(o.node for o in proposals.values() if o.node.slot == column.slot)
            ranks[column] = (
                exact,
                not column.attribute,
                column.attribute != "class",
                sum(each.value == text for each, text, _ in pairs),
                words_of(_header_of(page, node)) == words_of(name),
                not page.elements[node.element].is_struck,
                not any(map(any, column.affixes)),
                round(listing.alignment.share(column.slot), 1),
            )
    if not proposals and not any(example.shown.match for example in stated):
        return _above(page, stated)
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    is_visible = _is_visible(listing, stated)
    return [c for c in ranked if ranks[c][0] == ranks[ranked[0]][0] and not (c.attribute and is_visible)]


def _above(page: Page, stated: Sequence[_Example]) -> list[ColumnSlot]:
    """For values that their records don't hold: an attribute of a group, such as its date."""
    for tag, attribute in page.bearers if stated else ():
        read = (read_above(page, example.tree.start, tag, attribute) for example in stated)
        if all(own and _is_same(e.shown.value, own.value) for e, own in zip(stated, read, strict=True)):
            return [ColumnSlot(-1, attribute, frozenset(), frozenset(), (), frozenset(), False, False, tag)]
    return []


def _is_visible(listing: Listing, stated: Sequence[_Example]) -> bool:
    """Whether the examples point at the visible text: each stands there, and in the same slot."""
    places = [{o.node.slot for o in e.occurrences if not o.attribute} for e in stated]
    is_exact = all(e.shown.match and e.shown.match.quality == 1 for e in stated)
    return is_exact and bool(places) and bool(set.intersection(*places))


def _is_same(typed: str, text: str) -> bool:
    if not words_of(typed):
        return typed == text
    return "".join(words_of(text)) in spellings(typed) and not numerals_differ(typed, text)


def _text_of(page: Page, value: SlotValue | None, mark: str) -> str:
    if not value:
        return ""
    return value.value if value.place else with_cents(page, value.span, mark)


def _covers(listing: Listing, shown: Shown, span: Span) -> bool:
    """Whether the stretch has just the words that the example matched, perhaps with a typo."""
    if not shown.match or not shown.match.is_whole:
        return False
    matched = listing.entries[shown.record].quote(shown.match.first, shown.match.last)
    return words_of(matched) == words_of(listing.page.quote(span))


def _header_of(page: Page, node: Node) -> str:
    if node.tag == FIELD:
        return page.elements[node.element].name
    table = (
        tables_of(page).get(page.elements[node.element].parent) if node.role.startswith("column") else None
    )
    return table.header.get(int(node.role.split()[1]), "") if table else ""


def _occurrences(listing: Listing, tree: Node, shown: Shown) -> Iterator[_Occurrence]:
    """Outermost first, the nodes that hold the value and little else; and the attributes that hold it."""
    page, entry, value = listing.page, listing.entries[shown.record], shown.value
    words = list(TOKEN.finditer(value))
    spans = []
    matches = (
        [shown.match] if shown.match and shown.is_pinned else find_in_entry(entry, value) if words else []
    )
    for match in [match for match in matches if match.is_whole][:_MAX_OCCURRENCES]:
        start, end = (
            page.tokens.starts[entry.tokens[match.first]],
            page.tokens.ends[entry.tokens[match.last - 1]],
        )
        lead, trail = value[: words[0].start()], value[words[-1].end() :]
        start -= len(lead) * page.text.endswith(lead, 0, start)
        spans.append(Span(start, end + len(trail) * page.text.startswith(trail, end)))
    pairs = list(with_parents(tree)) if value else []
    if not words:
        spans = [Span(node.start, node.end) for node, _ in pairs if page.text[node.start : node.end] == value]
    for span in dict.fromkeys(spans):
        holders = [(n, p) for n, p in pairs if n.tag != TEXT and n.start <= span.start and span.end <= n.end]
        alone = holders[-1:]
        for node, parent in reversed(holders[:-1]):
            rest = (
                c for c in node.children if c is not alone[0][0] and not page.elements[c.element].is_struck
            )
            if node.tag == "tr" or any(TOKEN.search(page.text, child.start, child.end) for child in rest):
                break
            alone.insert(0, (node, parent))
        # A field is there for its value, so further names in it belong to that, whatever their markup.
        fields = [pair for pair in holders if pair[0].tag == FIELD and not _NUMERIC.fullmatch(value)]
        yield from (_Occurrence(node, parent, "", span) for node, parent in dict.fromkeys(fields + alone))
    pattern = in_attribute(value)
    for node, parent in pairs:
        for attribute, text in attributes_of(page, node).items():
            for found in list(pattern.finditer(text))[:2]:
                yield _Occurrence(node, parent, attribute, Span(*found.span()))


def _column_at(
    page: Page, seed: _Occurrence, examples: Sequence[_Example], seen: frozenset[int]
) -> ColumnSlot:
    """From the occurrence in each example that is most like `seed`."""

    def covered(occurrence: _Occurrence) -> set[int]:
        node, _, attribute, span = occurrence
        return {n.slot for n in node.walk() if not attribute and n.start < span.end and span.start < n.end}

    def distance(occurrence: _Occurrence) -> tuple[int, int]:
        offsets = [o.span.start - (0 if o.attribute else o.node.start) for o in (occurrence, seed)]
        return len(covered(occurrence) ^ covered(seed)), abs(offsets[0] - offsets[1])

    alike = (
        [o for o in e.occurrences if (o.node.slot, o.attribute) == (seed.node.slot, seed.attribute)]
        for e in examples
    )
    chosen = [min(own, key=distance) for own in alike if own]
    values = [example.shown.value for example in examples]
    column = ColumnSlot(
        seed.node.slot,
        seed.attribute,
        frozenset().union(*map(covered, chosen)),
        seen,
        (),
        frozenset(),
        all(map(_NUMERIC.fullmatch, values)),
        any(map(_MARKED.fullmatch, values)),
    )
    is_plain = not seed.attribute and not any(any(struck_spans(page, o.span)) for o in chosen)
    forms = set(map(number_form, values)) if column.is_numeric and is_plain else set()
    records = (Span(example.tree.start, example.tree.end) for example in examples)
    return replace(
        column,
        forms=tuple(sorted(forms)),
        is_sole_number=bool(forms) and all(count_numbers(page, record, forms) <= 1 for record in records),
        affixes=_affixes(page, column, chosen),
        settings=frozenset(setting_of(page, o.node, o.parent, column) for o in chosen),
    )


def _affixes(page: Page, column: ColumnSlot, chosen: Sequence[_Occurrence]) -> tuple[tuple[str, str], ...]:
    """Longest first. Words are the template's only if every example has them; else there are no affixes."""
    found = set()
    for node, _, attribute, span in chosen:
        text = attributes_of(page, node)[attribute] if attribute else page.text
        whole = Span(0, len(text)) if attribute else stretch_of(page, node, column) or span
        prefix, suffix = text[whole.start : span.start], text[span.end : whole.end]
        if attribute == "class" and (prefix[-1:].strip() or suffix[:1].strip()):
            prefix, suffix = prefix.rpartition(" ")[2], suffix.partition(" ")[0]
        if node.tag == FIELD and not attribute:
            suffix = _ASIDE.sub(f"({ANY_ASIDE})", suffix)
        found.add((re.sub(NUMBER, "0", prefix), re.sub(NUMBER, "0", suffix)))
    wordings = {(words_of(prefix), tuple(w[:2] for w in words_of(suffix))) for prefix, suffix in found}
    if len(wordings) > 1 and column.attribute not in ("", "class"):
        # A label may name other values too, and no CRF splits an attribute. Keep the words next to this one.
        prefixes, suffixes = zip(*found, strict=True)
        shared = _shared_start([prefix[::-1] for prefix in prefixes])[::-1], _shared_start(suffixes)
        if ANY_TEXT not in map(str.strip, shared):
            return (shared,)
    if (
        found == {("", "")}
        or len(wordings) > 1
        or any(len(affix) > _LONGEST_AFFIX for pair in found for affix in pair)
    ):
        return ()
    return tuple(sorted(found, key=lambda pair: (-len("".join(pair)), pair)))


def _shared_start(texts: Sequence[str]) -> str:
    """Up to the first word in which they differ, and then anything."""
    pieces = zip_longest(*(re.split(r"(\W)", text) for text in texts))
    start = "".join(own[0] for own in takewhile(lambda own: len(set(own)) == 1, pieces))
    return start + ANY_TEXT * (len(set(texts)) > 1)
