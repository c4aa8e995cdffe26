"""The value that a record has in a column's slot."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from extraction.pages.model import Page
from extraction.records.struck import number_form, replacement_of, struck_spans
from extraction.records.trees import TEXT, Node
from extraction.types import Span
from extraction.values.words import words_of

_IN_RUNNING_TEXT = {
    TEXT,
    "a",
    "abbr",
    "b",
    "bdi",
    "code",
    "em",
    "font",
    "i",
    "ins",
    "mark",
    "sub",
    "sup",
    "u",
}
_FOOTNOTE_MARKS = re.compile(r"(?<=\S)(?:\s?(?:\[(?:\d{1,3}|[a-z])\]|[†‡]))+$")
_PRESENT_CLASS = re.compile(r"(?<![a-z])(?:sale|special|reduced|discounted|now|new|current|final)(?![a-z])")
_SEPARATORS = " ,;:|/·•–—-"
_EMPHASES = {"a", "b", "strong", "em", "i", "u"}
_LEADING_ON = " ,;:，；："
"""Authors often put these inside the emphasis on a name, as in `<b>Elm:</b> a tree`."""
_WORD = re.compile(r"(?<!\\)[^\W\d]+")
_DIGITS = re.compile(r"\d+")
NUMBER = r"\d+(?:[.,]\d+)*"
ANY_TEXT = "\ufffc"
"""In an affix, it stands for what varies between records."""
ANY_ASIDE = "\ufffb"
"""The same, within one pair of brackets."""

Placed = dict[int, tuple[Node, Node]]
"""By slot, a record's node and its parent."""


@dataclass(frozen=True)
class ColumnSlot:
    """Where one source has one column, as its examples show."""

    slot: int
    attribute: str
    """Empty for the visible text."""
    inside: frozenset[int]
    """The slots below it that the examples' values cover."""
    seen: frozenset[int]
    """All the slots of the examples' records. Those that are not inside are something else."""
    affixes: tuple[tuple[str, str], ...]
    """What stands before and after the examples' values, such as a caption or a unit."""
    settings: frozenset[tuple[int, ...]]
    """In each example, the slots beside the value that markup doesn't tell from it."""
    is_numeric: bool
    keeps_marks: bool
    """Whether an example ends in what would otherwise be a footnote mark."""
    above: str = ""
    """In place of a slot: the tag of the nearest element above the record that has the attribute."""
    forms: tuple[str, ...] = ()
    """The `number_form` of each example's number, unless one is struck out."""
    is_sole_number: bool = False
    """Whether the examples' records have no other of those forms."""


class SlotValue(NamedTuple):
    value: str
    """Empty where the slot is."""
    span: Span
    place: str
    setting: tuple[int, ...] | None = ()
    """As in `ColumnSlot.settings`: empty where markup sets the value off, None if it is no example's."""


def name_of(page: Page, node: Node) -> str:
    classes = "" if node.tag == TEXT else page.elements[node.element].classes
    return f"{node.tag}.{_DIGITS.sub('', classes)}" if classes else node.tag


def attributes_of(page: Page, node: Node) -> dict[str, str]:
    element = page.elements[node.element]
    return {} if node.tag == TEXT else {**dict(element.attributes), "class": element.classes}


def with_parents(root: Node) -> Iterator[tuple[Node, Node]]:
    yield root, root
    yield from ((child, node) for node in root.walk() for child in node.children)


def by_slot(root: Node) -> Placed:
    placed, parents = {root.slot: (root, root)}, [root]
    for parent in parents:
        for child in parent.children:
            placed[child.slot] = child, parent
            if child.children:
                parents.append(child)
    return placed


def read_above(page: Page, start: int, tag: str, attribute: str) -> SlotValue | None:
    """The attribute that speaks for the records after it, as a heading does."""
    bearers = page.bearers.get((tag, attribute), [])
    if not (count := bisect_right(bearers, start, key=lambda element: element.start)):
        return None
    element = bearers[count - 1]
    return SlotValue(
        dict(element.attributes)[attribute], Span(element.start, element.start), f"{tag}[{attribute}]"
    )


def read_slot(page: Page, root: Node, column: ColumnSlot, placed: Placed | None = None) -> SlotValue | None:
    """None where the record lacks the slot, or has something else in it."""
    if column.above:
        return read_above(page, root.start, column.above, column.attribute)
    node, parent = (placed or by_slot(root)).get(column.slot, (None, root))
    value = _read_node(page, node, parent, column) if node else None
    if not (column.forms and page.has_struck_text):
        return value
    is_as_shown = value and value.setting is not None and number_form(value.value) in column.forms
    # Outside its slot, a new price might as well be another column's.
    holder = root if column.is_sole_number else node
    if holder and not is_as_shown:
        return _replacement(page, Span(holder.start, holder.end), column) or value
    return value


def _replacement(page: Page, within: Span, column: ColumnSlot) -> SlotValue | None:
    """A sale puts the new price in markup of its own, which no example has shown."""
    for struck in struck_spans(page, within):
        if span := replacement_of(page, struck, within):
            text = page.text[span.start : span.end]
            first, last = _unwrap(text, column) or (0, len(text))
            if number_form(text[first:last]) in column.forms:
                span = Span(span.start + first, span.start + last)
                return SlotValue(page.quote(span), span, "")
    return None


def _read_node(page: Page, node: Node, parent: Node, column: ColumnSlot) -> SlotValue | None:
    if column.attribute:
        text = attributes_of(page, node).get(column.attribute, "")
        pieces = [*text.split(), text] if column.attribute == "class" else [text]
        value = next((piece[slice(*bounds)] for piece in pieces if (bounds := _unwrap(piece, column))), "")
        return SlotValue(value, Span(node.start, node.end), f"{node.tag}[{column.attribute}]")
    if (
        node.role
        and not column.affixes
        and len(node.children) == 1
        and (line := node.children[0]).tag == TEXT
    ):
        text = page.text[line.start : line.end]
        # A cell of plain text, as most are.
        if line.slot in column.inside and text[-1] not in "]†‡" and not page.elements[node.element].is_struck:
            return SlotValue(" ".join(text.split()), Span(line.start, line.end), "")
    span = Span(node.start, node.end) if node.start == node.end else stretch_of(page, node, column)
    if not span:
        return None
    text = page.text[span.start : span.end]
    bounds = _unwrap(text, column) if text else (0, 0)
    setting = setting_of(page, node, parent, column)
    known = (
        setting
        if (bounds or (node.role and not any(map(words_of, chain(*column.affixes)))))
        and (not setting or setting in column.settings)
        else None
    )
    if not bounds and any(":" in prefix or "：" in prefix for prefix, _ in column.affixes):
        return None  # it has another caption
    bounds = bounds or _unwrap(text, column, any_words=True) or (0, len(text))
    span = Span(span.start + bounds[0], span.start + bounds[1])
    if not column.keeps_marks and (marks := _FOOTNOTE_MARKS.search(page.text[span.start : span.end])):
        span = Span(span.start, span.start + marks.start())
    if not (column.keeps_marks or node.role) and node.tag in _EMPHASES:
        kept = page.text[span.start : span.end].rstrip(_LEADING_ON)
        span = Span(span.start, span.start + len(kept)) if kept else span
    return SlotValue(page.quote(span), span, "", known)


def setting_of(page: Page, node: Node, parent: Node, column: ColumnSlot) -> tuple[int, ...]:
    """The slots whose text might be the value's, or take its place: running text, and twins of its own."""
    name = name_of(page, node)
    is_set_off = node.role or "." in name or page.elements[node.element].is_block
    is_shared = any(child.slot in column.seen - column.inside for child in _shown(page, node, column))
    beside = [
        sibling.slot
        for sibling in ([] if node.role or node is parent else parent.children)
        if sibling.start < sibling.end
        if name_of(page, sibling) == name or not (is_set_off or _stands_apart(page, sibling))
    ]
    within = [
        child.slot for child in _shown(page, node, column) if is_shared and not _stands_apart(page, child)
    ]
    return (*(beside if len(beside) > 1 else ()), *within)


def stretch_of(page: Page, node: Node, column: ColumnSlot, *, is_cell: bool = False) -> Span | None:
    """The node's text without the children at its ends that are slots of their own."""
    if node.tag == TEXT:
        return Span(node.start, node.end)
    is_cell |= bool(node.role)
    every, shown = [child for child in node.children if child.start < child.end], _shown(page, node, column)
    free = [child for child in shown if child.slot in column.inside or child.slot not in column.seen]
    core = [child for child in free if child.slot in column.inside]
    if not core:
        fitting = [c for c in free if not column.is_numeric or _DIGITS.search(page.text, c.start, c.end)]
        plain = [child for child in fitting if not _stands_apart(page, child)]
        # Where only a style sheet strikes out the old price, the new one's class tells them apart.
        present = [c for c in fitting if column.is_numeric and _PRESENT_CLASS.search(name_of(page, c))]
        core = (plain or present or fitting)[:1] or free[:1] * is_cell
    if not core:
        return None
    first, last = every.index(core[0]), every.index(core[-1])

    def continues(position: int, step: int) -> bool:
        beyond = position + step
        if not 0 <= position < len(every) or every[position] not in free:
            return False
        child, inner = every[position], every[position - step]
        if child.tag == TEXT and not is_cell and inner.tag != TEXT and page.text[child.start] in "([":
            return False
        if child.tag == TEXT or name_of(page, child) == name_of(page, core[0]):
            return not column.is_numeric or is_cell or child.tag == TEXT
        between = page.text[min(child.end, inner.end) : max(child.start, inner.start)]
        if "\n" in between:
            return False
        is_glued = not between
        if is_glued and not all(_DIGITS.search(page.text, n.start, n.end) for n in (child, inner)):
            return child.end - child.start == 1 or not _stands_apart(page, child)
        is_in_text = 0 <= beyond < len(every) and inner.tag == every[beyond].tag == TEXT
        is_running = is_cell or (inner.tag == TEXT and (is_glued or not column.is_numeric))
        return (is_in_text and not column.is_numeric) or (is_running and not _stands_apart(page, child))

    while continues(first - 1, -1):
        first -= 1
    while continues(last + 1, 1):
        last += 1
    if first == last:
        inner = stretch_of(page, every[first], column, is_cell=is_cell)
        if not inner:
            return None
        start, end = inner.start, inner.end
    else:
        start, end = every[first].start, every[last].end
    text = page.text[start:end]
    if first and every[first].tag == TEXT and text[:1] in _SEPARATORS and not text[1:2].isdecimal():
        start = end - len(text.lstrip(_SEPARATORS))
    if last + 1 < len(every) and every[last].tag == TEXT:
        end -= len(text) - len(text.rstrip(f"{_SEPARATORS}("))
    return Span(start, end) if start < end else None


def _shown(page: Page, node: Node, column: ColumnSlot) -> list[Node]:
    """The children with text. A struck one counts if an example's is, or if there are only struck words."""
    shown = [child for child in node.children if child.start < child.end]
    if page.elements[node.element].is_struck:
        return shown
    current = [c for c in shown if c.slot in column.inside or not page.elements[c.element].is_struck]
    return current if current or column.is_numeric else shown


def _stands_apart(page: Page, node: Node) -> bool:
    element = page.elements[node.element]
    if node.tag in _IN_RUNNING_TEXT or (node.tag == "p" and not element.classes and page.is_wrapper(element)):
        return node.tag != TEXT and element.is_struck
    return element.is_block or element.is_struck or bool(element.classes) or node.tag in ("small", "button")


def _unwrap(text: str, column: ColumnSlot, *, any_words: bool = False) -> tuple[int, int] | None:
    """The value's place between the examples' affixes."""
    for prefix, suffix in column.affixes:
        if found := _pattern(prefix, suffix, is_numeric=column.is_numeric, any_words=any_words).fullmatch(
            text
        ):
            return found.span(1)
    return None if column.affixes or column.attribute == "class" else (0, len(text))


@lru_cache(maxsize=1_000)
def _pattern(prefix: str, suffix: str, *, is_numeric: bool, any_words: bool) -> re.Pattern[str]:
    """Any number may stand for one in an affix. The words after a number may change, as in "1 review"."""
    before, after = (
        _DIGITS.sub(lambda _: NUMBER, re.escape(affix)).replace(ANY_TEXT, ".*").replace(ANY_ASIDE, "[^()]*")
        for affix in (prefix, suffix)
    )
    if any_words:
        before, after = (_WORD.sub(r"[^\\W\\d]+", affix) for affix in (before, after))
    if is_numeric and suffix[:1] == " " and suffix[1:2].isalpha():
        return re.compile(rf"{before}(\S*\d\S*) {re.escape(suffix[1:3])}.*", re.DOTALL)
    return re.compile(f"{before}(.+?){after}", re.DOTALL)
