"""Where a button stands: by the page's list, inside one of its records, or away from it."""

from collections import defaultdict
from typing import NamedTuple

from extraction.pages.appearance import is_hidden
from extraction.pages.nodes import Node, ancestors, attribute, attributes_of

_MENUS = {"nav", "aside", "footer", "select"}
_CONTROLS = {"button", "label", "td", "th"}
# In characters: a counter, a choice of page size or a row of page numbers may stand between.
_MAX_GAP = 200
# A list with a smaller share of the largest one's text is a filter, a menu, or a part of a record.
_MIN_SHARE = 0.25
# In characters: a pager's items have fewer, and so has a last row that only holds the button.
_MIN_RECORD = 5
# Fewer plain paragraphs are a text, whose "Show more" unfolds it.
_MIN_PARAGRAPHS = 5


class _List(NamedTuple):
    holder: Node
    records: list[Node]
    start: int
    end: int
    weight: int
    """Its characters less its largest record's, so that the boxes of a layout weigh little."""


class ButtonPlaces:
    """A page's runs of like elements, and each element's stretch of the visible characters."""

    def __init__(self, root: Node) -> None:
        self._spans: dict[int, tuple[int, int]] = {}
        self._lists: list[_List] = []
        offset = 0
        pending: list[tuple[Node, int | None, bool]] = [(root, None, False)]
        while pending:
            node, start, in_menu = pending.pop()
            if start is not None:
                self._spans[node.mem_id] = start, offset
                if not in_menu:
                    self._lists += self._lists_in(node)
            elif node.is_text_node:
                offset += len("".join((node.text_content or "").split()))
            elif node.is_element_node and not is_hidden(node, attributes_of(node)):
                in_menu |= node.tag in _MENUS or attribute(node, "role") == "navigation"
                offset += _MIN_RECORD * (node.tag == "img")
                pending.append((node, offset - _MIN_RECORD * (node.tag == "img"), in_menu))
                if node.tag not in ("select", "svg"):
                    pending += [
                        (each, None, in_menu) for each in reversed(list(node.iter(include_text=True)))
                    ]
        self._heaviest = max((each.weight for each in self._lists), default=0)

    def _size(self, node: Node) -> int:
        start, end = self._spans.get(node.mem_id, (0, 0))
        return end - start

    def _lists_in(self, holder: Node) -> list[_List]:
        kinds: dict[object, list[Node]] = defaultdict(list)
        for child in holder.iter():
            if child.tag not in _CONTROLS and self._size(child):
                # Rows differ in their classes, and the boxes of a layout in what they hold.
                is_row = child.tag in ("li", "tr", "article")
                name = attribute(child, "class").split()[:1]
                opening = next((each.tag for each in child.iter() if not name), None)
                kinds[child.tag if is_row else (child.tag, *name, opening)].append(child)
        found = []
        for records in kinds.values():
            sizes = list(map(self._size, records))
            is_text = records[0].tag == "p" and not attribute(records[0], "class")
            if len(records) >= (_MIN_PARAGRAPHS if is_text else 2) and sum(sizes) >= _MIN_RECORD * len(sizes):
                start, end = self._spans[records[0].mem_id][0], self._spans[records[-1].mem_id][1]
                found.append(_List(holder, records, start, end, sum(sizes) - max(sizes)))
        return found

    def list_by(self, button: Node, *, may_precede: bool, is_sure: bool) -> Node | None:
        """The element that holds the list which the button would lengthen.

        A button that `is_sure`, by its words or its pager, may belong to a small list.
        """
        if button.mem_id not in self._spans:
            return None
        start, end = self._spans[button.mem_id]
        around = {each.mem_id for each in (button, *ancestors(button))}
        least = self._heaviest * _MIN_SHARE * (_MIN_SHARE if is_sure else 1)
        near, owner = [], 0
        for each in self._lists:
            record = next((record for record in each.records if record.mem_id in around), None)
            if record is None:
                gap = start - each.end if start >= each.start or not may_precede else each.start - end
                if start >= each.start or may_precede:
                    near += [each] * (gap <= _MAX_GAP * (2 if is_sure else 1))
            elif self._size(record) - (end - start) < _MIN_RECORD:
                near += [each] * (record.mem_id == each.records[-1].mem_id and len(each.records) > 2)
            elif len(each.records) > 2 or record.tag in ("li", "tr", "article"):
                owner = max(owner, each.weight)
        best = max(near, key=lambda each: each.weight, default=None)
        # In a record of a larger list, the button is that record's own.
        if best is None or best.weight < least or (owner > best.weight and not is_sure):
            return None
        return best.holder
