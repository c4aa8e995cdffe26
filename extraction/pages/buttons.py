"""The buttons that bring more of a page's list, told from those of records, carousels and calendars."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from extraction.fetch.buttons import CONTROL, Button
from extraction.pages import pager_words as words
from extraction.pages.appearance import is_hidden
from extraction.pages.button_places import ButtonPlaces
from extraction.pages.links import link_addresses
from extraction.pages.nodes import Node, ancestors, attribute, attributes_of, contents, siblings
from extraction.pages.pager_signs import (
    NEXT_NAME,
    PAGER_NAME,
    WIDGETS,
    inside,
    is_marked_current,
    is_off,
    labels_of,
    names_of,
    naming,
)

_CONTROLS = "a, button, input, [role=button], [role=link], [onclick], [class*=more i]"
_MORE_NAME = re.compile(r"load[-_]?more|more[-_]?results", re.IGNORECASE)
_ROUTE = re.compile(r"#(?:!?/|!|.*(?:pa?ge?|seite|start|offset|\bp)[=/_-]?\d)", re.IGNORECASE)
_OPENS_SOMETHING = re.compile("dropdown|modal|popover|tab")
_OTHER_PARTS = WIDGETS | {"gallery", "splide", "glide", "flickity", "embla", "flatpickr", "wizard", "stepper"}
_FIELDS = "textarea, input:not([type=hidden], [type=submit], [type=button], [type=image], [type=number])"
_ICON_NAMES = ("class", "id", "src", "href", "xlink:href", "name", "data-icon", "data-testid", "data-action")
# As in "Page 2 of 9", "2 / 9" and "11-20 of 87".
_COUNTER = re.compile(r"\d\s*(?:/|[^\W\d]{1,4})\s*\d")
# These keep the work small on a page of any size: no label, name or page number is longer.
_MAX_LABEL_NODES = 30
_MAX_NAME = 300
_MAX_DIGITS = 6
# How far up a widget's or a pager's name may stand.
_LEVELS = 5
# A pager may stand above and below its list. More of a kind belong to the records.
_MAX_ALIKE = 2
# A row of these chooses another list.
_YEARS = range(1900, 2100)
_DAYS = [str(day) for day in range(1, 29)]

# The signs, by which is pressed first.
_LOADS, _MORE, _NEXT, _NUMBER, _ARROW, _DOUBLE_ARROW = range(6)


class _Found(NamedTuple):
    node: Node
    sign: int
    name: str


def has_more_button(root: Node) -> bool:
    """Whether the list of a page that was not rendered goes on behind a button."""
    return bool(_Finder(root, _CONTROLS, presses=0).buttons())


def buttons_of(root: Node, presses: int) -> list[Button]:
    """Those of a copy from the browser, the likeliest first."""
    found = _Finder(root, f"[{CONTROL}]", presses).buttons()
    return [Button(attribute(each.node, CONTROL), each.name, _submits(each.node)) for each in found]


class _Finder:
    def __init__(self, root: Node, selector: str, presses: int) -> None:
        self._root, self._selector, self._presses = root, selector, presses

    @cached_property
    def _places(self) -> ButtonPlaces:
        return ButtonPlaces(self._root)

    def buttons(self) -> list[_Found]:
        signed = [each for node in self._root.css(self._selector) if (each := self._signed(node))]
        shown = [each for each in signed if not _is_elsewhere(each.node)]
        alike = Counter(each.name for each in shown)
        found = [each for each in shown if alike[each.name] <= _MAX_ALIKE and self._is_by_list(each)]
        # Beside another arrow, working or not, a double one leads to the last page.
        if any(each.sign in (_NEXT, _ARROW) for each in found):
            found = [each for each in found if each.sign != _DOUBLE_ARROW]
        working = [each for each in reversed(found) if not is_off(each.node)]
        return sorted(working, key=lambda each: each.sign)

    def _signed(self, node: Node) -> _Found | None:
        if any(islice(node.traverse(), _MAX_LABEL_NODES, None)) or not self._is_scripted(node):
            return None
        labels = [attribute(node, "value")] * (node.tag == "input") + labels_of(node)
        sign = min(self._signs(node, [label for label in labels if label.strip()]), default=None)
        if sign is None:
            return None
        path = "/".join(f"{each.tag}" for each in (node, *ancestors(node)))
        return _Found(node, sign, f"{sign} {path} {attribute(node, 'class').split()[:1]}")

    def _is_scripted(self, node: Node) -> bool:
        """Whether it is a control, and only a script knows where it leads."""
        if node.tag == "input":
            return attribute(node, "type").lower() in ("button", "submit", "image")
        is_wrapper = node.tag not in ("a", "button") and any(
            each.tag in ("a", "button", "input") for each in inside(node)
        )
        if is_wrapper or any(each.tag in ("a", "button") for each in islice(ancestors(node), _LEVELS)):
            return False
        address = attribute(node, "href").strip()
        if not link_addresses(node) or _ROUTE.search(address):
            return True
        # A link to a place on the page only scrolls.
        return address.startswith("#") and address[1:] not in self._ids

    @cached_property
    def _ids(self) -> set[str]:
        return {attribute(node, name) for name in ("id", "name") for node in self._root.css(f"[{name}]")}

    def _signs(self, node: Node, labels: list[str]) -> Iterator[int]:
        keys = {words.key_of(label) for label in labels}
        if keys & (words.ELSEWHERE | words.BACK) or len(node.text().strip()) > words.MAX_LABEL_LENGTH:
            return
        for label in labels:
            key, bare = words.key_of(label), "".join(label.split())
            if words.asks_for_more(label):
                yield _LOADS if words.LOADING.search(key) else _MORE
            elif key in words.NEXT:
                yield _NEXT
            elif words.ARROW.fullmatch(bare):
                yield _ARROW
            elif words.DOUBLE_ARROW.fullmatch(bare):
                yield _DOUBLE_ARROW
        text = node.text().strip()
        if (text.isdecimal() or text in ("...", "…")) and self._is_next_number(node, text):
            yield _NUMBER
        elif not text.isdecimal() and not names_of(node) & {"last", "prev", "previous"}:
            if _MORE_NAME.search(naming(node)) and not any(keys):
                yield _LOADS
            named = (node, *islice(ancestors(node), 1), *(e for e in inside(node) if e.is_element_node))
            icons = " ".join(attribute(each, name)[:_MAX_NAME] for each in named for name in _ICON_NAMES)
            if not any(keys) and not words.DOUBLE_ARROW.fullmatch(text) and NEXT_NAME.search(icons):
                yield _DOUBLE_ARROW if "double" in icons.lower() else _ARROW
            elif not labels and _is_onward_icon(node):
                yield _ARROW

    def _is_next_number(self, node: Node, text: str) -> bool:
        item = node
        while item.parent and item.parent.tag != "body" and item.parent.text().strip() == text:
            item = item.parent
        before = [each for each in contents(siblings(item, "prev")) if re.search(r"\d", each.text())]
        number = before[0].text().strip(" \n\t\xa0|[]") if before else ""
        if not number.isdecimal() or len(number) > _MAX_DIGITS or int(number) in _YEARS:
            return False
        # The newest page may have the highest number, and stands first all the same.
        if text.isdecimal() and text not in (str(int(number) + 1), str(int(number) - 1)):
            return False
        if self._is_current(before[0]):
            return True
        # Where nothing marks the present page, the presses tell it.
        others = (each for each in (*before, item, *contents(siblings(item, "next"))))
        is_unmarked = not any(each.text().strip().isdecimal() and self._is_current(each) for each in others)
        pages_so_far = len(before) if text == str(int(number) - 1) else int(number)
        return is_unmarked and pages_so_far == self._presses + 1

    def _is_current(self, item: Node) -> bool:
        if not item.is_element_node:
            return True
        parts = [each for each in item.traverse() if each.is_element_node]
        is_control = bool(item.css_first(self._selector))
        return not is_control or is_marked_current(*parts) or any("disabled" in each.attrs for each in parts)

    def _is_by_list(self, found: _Found) -> bool:
        node, around = found.node, [found.node, *islice(ancestors(found.node), _LEVELS)]
        in_pager = any(PAGER_NAME.search(naming(each)) for each in around if each.tag not in ("body", "html"))
        is_sure = found.sign == _LOADS or (in_pager and found.sign != _MORE)
        holder = self._places.list_by(node, may_precede=found.sign > _MORE, is_sure=is_sure)
        if holder is None or _is_calendar(holder):
            return False
        if not in_pager and any(map(_is_widget, (holder, *islice(ancestors(holder), 2)))):
            return False
        # A form with fields, and without the list, is one to be filled in.
        form = next((each for each in ancestors(node) if each.tag == "form"), None)
        return not (form and form.css_first(_FIELDS) and form.mem_id not in _ids_up(holder))


def _is_onward_icon(node: Node) -> bool:
    """Whether it is the nameless icon for "Next": of a pager's two the second, and of four the third."""
    if node.tag != "button" or not node.parent:
        return False
    row = list(islice(node.parent.iter(), _MAX_LABEL_NODES))
    icons = [each.mem_id for each in row if each.tag == "button" and not each.text().strip()]
    if len(icons) not in (2, 4) or icons[len(icons) // 2] != node.mem_id:
        return False
    texts = (each.text(separator=" ").strip() for each in islice(ancestors(node), 2))
    has_counter = any(len(text) < words.MAX_LABEL_LENGTH and _COUNTER.search(text) for text in texts)
    return has_counter or bool(PAGER_NAME.search(naming(node.parent)))


def _ids_up(node: Node) -> set[int]:
    return {each.mem_id for each in ancestors(node)}


def _is_widget(node: Node) -> bool:
    if node.tag in ("body", "html"):
        return False
    return bool(names_of(node) & _OTHER_PARTS) or "carousel" in attribute(node, "aria-roledescription")


def _is_calendar(holder: Node) -> bool:
    """Whether its numbers run through a month's days, and little else is there."""
    texts = holder.text(separator=" ").split()
    start = texts.index("1") if "1" in texts else 0
    return texts[start : start + len(_DAYS)] == _DAYS


def _is_elsewhere(node: Node) -> bool:
    """Whether it is hidden, opens a menu, or belongs to a widget."""
    own = attributes_of(node)
    toggles = own.get("data-toggle", "") + own.get("data-bs-toggle", "")
    if own.get("aria-haspopup", "false") != "false" or _OPENS_SOMETHING.search(toggles):
        return True
    if own.keys() & {"data-slide", "data-bs-slide"} or own.get("role") == "tab":
        return True
    around = [node, *ancestors(node)]
    if any(map(_is_widget, around[:_LEVELS])):
        return True
    return any(each.tag == "dialog" or is_hidden(each, attributes_of(each)) for each in around)


def _submits(node: Node) -> bool:
    kind = attribute(node, "type").lower()
    if node.tag not in ("button", "input") or kind == "button":
        return False
    return "form" in node.attrs or any(each.tag == "form" for each in ancestors(node))
