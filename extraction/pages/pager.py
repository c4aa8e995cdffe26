"""Where a page's list goes on: the signs that a link is the next page, and their weighing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from extraction.pages import pager_words as labels
from extraction.pages.links import is_web_address, link_addresses
from extraction.pages.model import Line, Page, resolve
from extraction.pages.nodes import Node, ancestors, attribute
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
from extraction.pages.paging import Step, identity_of, site_of, step_between

_MAX_LABEL_TOKENS = 8
_MAX_CANDIDATES = 200
_MANY_ALIKE = 5
_ENOUGH = 3
_CALLED_NEXT = {"declared", "rel", "word"}

_PAGING_HINT = re.compile(r"(?:pa?g|seite|start|offset|[?&/]p)[a-z]*[=/_-]?\d", re.IGNORECASE)
_DATE = re.compile(r"(?:19|20)\d\d[/-]?[01]\d[/-]?[0-3]\d")


def find_next_url(root: Node, page: Page, anchors: dict[int, Node], url: str, base: str) -> str:
    """The next page's address, or "". `anchors` are the visible `a` nodes, by their element in `page`."""
    try:
        finder = _Finder(root, page, anchors, url if is_web_address(url) else base, base)
    except ValueError:
        return ""
    return finder.best()


class _Finder:
    def __init__(self, root: Node, page: Page, anchors: dict[int, Node], url: str, base: str):
        self.root, self.page, self.anchors, self.base = root, page, anchors, base
        self.is_article = bool(root.css_first("head > meta[property='og:type'][content=article]"))
        self.url, self.identity, self.site = url, identity_of(url), site_of(url)

    def best(self) -> str:
        signs: dict[str, dict[str, float]] = defaultdict(dict)
        declared = self.root.css("head > link[rel~=next i]")
        # From the end, where pagers stand, in case the records' own links use up the allowance.
        hopeful = (pair for pair in reversed(self.anchors.items()) if self._may_lead_on(*pair))
        falling, called_back = [], set()
        for index, node in (*((0, node) for node in declared[:1]), *islice(hopeful, _MAX_CANDIDATES)):
            if target := self._target(node):
                step = step_between(self.url, target)
                found = self._anchor_signs(index, node, step) if index else self._head_signs(node, step)
                if _may_be_onward(step, found):
                    signs[target].update(found)
                if {labels.key_of(label) for label in labels_of(node)} & labels.BACK:
                    called_back.add(target)
                elif self._counts_down(index, node, step, found):
                    falling.append(target)
        falling = [target for target in falling if target not in called_back]
        # There, the number after this page's is the page before, unless it too is called the next.
        if falling and not any(signs[each].keys() & _CALLED_NEXT for each in signs if each not in falling):
            return falling[0]
        scores = {
            target: sum(found.values()) + _worth(step_between(self.url, target))
            for target, found in signs.items()
            if found
        }
        top = max(scores.values(), default=0)
        leaders = [target for target, score in scores.items() if score == top]
        # Many equal links belong to the records, such as each thread's own pager in a forum.
        return leaders[-1] if top >= _ENOUGH and len(leaders) <= 2 else ""

    def _counts_down(self, index: int, node: Node, step: Step, signs: Mapping[str, float]) -> bool:
        """Whether it leads on in a list whose newest page has the highest number."""
        number = step.there.page
        is_from_front = step.is_within_list and step.here.page is None
        if number is None or not (step.rise == -1 or is_from_front) or is_off(node):
            return False
        if names_of(node, *islice(ancestors(node), 2)) & WIDGETS:
            return False
        if {labels.key_of(label) for label in labels_of(node)} & labels.OLDER:
            return True
        if signs.keys() & _CALLED_NEXT:
            return not is_from_front or any(self._is_beside_current(each, number) for each in self.anchors)
        return bool(index) and self._is_beside_current(index, number, sides=(-1,))

    def _is_beside_current(self, index: int, number: int, sides: tuple[int, ...] = (-1, 1)) -> bool:
        """Whether the link shows `number`, and the current page beside it the one above."""
        element = self.page.elements[index]
        if element.last != element.first + 1 or self._number_at(element.first) != number:
            return False
        beside = (element.first + side for side in sides)
        return any(self._number_at(token) == number + 1 and self._is_current(token) for token in beside)

    def _may_lead_on(self, index: int, node: Node) -> bool:
        """A quick test, since most links are a record's or a menu's."""
        element = self.page.elements[index]
        size = element.last - element.first
        if "next" in attribute(node, "rel").lower():
            return True
        if size > _MAX_LABEL_TOKENS:
            return False
        key = "".join(filter(str.isalpha, self._words(index))) if size else ""
        if size and not key:
            return self._run_before(element.first) or self._is_hinted(node)
        if key in labels.NEXT or key in labels.MORE or self._is_hinted(node):
            return True
        return not size and any(self._label_signs(node))

    def _words(self, index: int) -> str:
        element = self.page.elements[index]
        return "".join(self.page.words[element.first : element.last])

    def _is_hinted(self, node: Node) -> bool:
        return bool(
            _PAGING_HINT.search(attribute(node, "href")) or NEXT_NAME.search(attribute(node, "class"))
        )

    def _target(self, node: Node) -> str:
        """The link's address, unless it leads off the site, or to this very page."""
        written = link_addresses(node)
        target = resolve(self.base, written[0]).partition("#")[0] if written else ""
        try:
            is_on_site = is_web_address(target) and site_of(target) == self.site
            return target if is_on_site and identity_of(target) != self.identity else ""
        except ValueError:
            return ""

    def _head_signs(self, node: Node, step: Step) -> dict[str, float]:
        # Blogs and manuals declare their next article too, mostly with its title.
        title = labels.key_of(attribute(node, "title"))
        is_article = self.is_article or (title and title not in labels.NEXT and title != "page")
        return {"declared": 4} if step.there.is_paged or not is_article else {}

    def _anchor_signs(self, index: int, node: Node, step: Step) -> dict[str, float]:
        here, there = step.here, step.there
        around = [
            node,
            *(parent for parent in islice(ancestors(node), 4) if parent.tag not in ("body", "html")),
        ]
        own_names, all_names = names_of(*around[:2]), names_of(*around)
        keys = {labels.key_of(label) for label in labels_of(node)}
        if is_off(node) or keys & labels.ELSEWHERE:
            return {}
        if "last" in names_of(node) and "next" not in own_names and not step.follows:
            return {}
        if (all_names & WIDGETS or "data-slide" in node.attrs) and not step.follows:
            return {}
        in_pager = any(PAGER_NAME.search(naming(each)) for each in around)
        signs = dict(self._label_signs(node))
        if "next" in attribute(node, "rel").lower().split():
            signs["rel"] = 2
        if self._is_next_number(index, node, step, in_pager=in_pager):
            signs["number"] = 3
        is_titled = any(keys) and bool(self._words(index)) and not keys & (labels.NEXT | labels.MORE)
        # Some blogs number their articles as others number pages.
        if is_titled and not step.is_within_list and not in_pager and "number" not in signs:
            return {}
        if not there.is_paged and "number" not in signs:
            is_titled = bool(self._words(index)) and not keys & (labels.NEXT | labels.MORE)
            if is_titled or (not in_pager and (self.is_article or self._is_one_of_many(index, signs))):
                return {}
        if signs.keys() == {"double arrow"} and there.page and not step.follows:
            return {}  # it leads to the last page, or to the next ten
        if step.follows and (in_pager or not self._words(index).isdecimal()) and here.page != 0:
            signs.setdefault("address", 1 if in_pager or here.page is None else 0.5)
        if signs and in_pager:
            signs["pager"] = 1
        return signs

    def _label_signs(self, node: Node) -> Iterator[tuple[str, float]]:
        for label in labels_of(node):
            key, bare = labels.key_of(label), "".join(label.split())
            if key in labels.NEXT:
                yield "word", 3
            elif key in labels.MORE:
                yield "more", 2
            elif labels.ARROW.fullmatch(bare):
                yield "arrow", 2
            elif labels.DOUBLE_ARROW.fullmatch(bare):
                yield "double arrow", 1.9
        named = [
            node,
            *islice((e for e in inside(node) if e.is_element_node), 3),
            *islice(ancestors(node), 1),
        ]
        if any(NEXT_NAME.search(f"{naming(each)} {attribute(each, 'src')}") for each in named):
            yield "name", 2

    def _is_one_of_many(self, index: int, signs: Mapping[str, float]) -> bool:
        """Whether it stands like the links of many records, one of which happens to be called "Next"."""
        if signs.keys() & {"rel", "name"}:
            return False
        paths = self.page.styled_paths
        alike = Counter(paths[other] for other in self.anchors if self._words(other).isalpha())
        in_record = self.page.block_tag(self._line_of(index)) in ("li", "td") if self._words(index) else False
        return alike[paths[index]] >= (3 if in_record and self._has_company(index) else _MANY_ALIKE)

    def _line_of(self, index: int) -> Line:
        return self.page.lines[self.page.tokens.lines[self.page.elements[index].first]]

    def _has_company(self, index: int) -> bool:
        line, element = self._line_of(index), self.page.elements[index]
        return line.last - line.first > element.last - element.first

    def _number_at(self, token: int) -> int | None:
        word = self.page.words[token] if 0 <= token < len(self.page.tokens) else ""
        return int(word) if word.isdecimal() and len(word) < 7 else None

    def _run_before(self, token: int) -> bool:
        before = self._number_at(token - 1)
        return before is not None and self._number_at(token) == before + 1

    def _anchor_at(self, token: int) -> Node | None:
        index = self.page.tokens.elements[token]
        for _ in range(3):
            if index in self.anchors:
                return self.anchors[index]
            index = max(self.page.elements[index].parent, 0)
        return None

    def _is_next_number(self, index: int, node: Node, step: Step, *, in_pager: bool) -> bool:
        """Whether the link is the number after the current page's."""
        element = self.page.elements[index]
        number = self._number_at(element.first)
        if number is None or element.last != element.first + 1:
            return False
        if step.follows and step.there.page == number:
            return True
        if not self._run_before(element.first) or not self._is_current(element.first - 1):
            return False
        if step.there.is_paged or in_pager:
            return True
        # With no other sign it must be a whole run from 1, unlike a calendar's days or a column of ranks.
        start, href = element.first - number + 1, attribute(node, "href")
        return (
            start >= 0
            and all(self._number_at(start + n) == n + 1 for n in range(number))
            and all(self._anchor_at(token) for token in range(start, element.first - 1))
            and str(number) in re.findall(r"\d+", href)
            and not _DATE.search(href)
        )

    def _is_current(self, token: int) -> bool:
        anchor = self._anchor_at(token)
        if anchor is None or not (written := link_addresses(anchor)):
            return True
        if is_marked_current(anchor, *islice(ancestors(anchor), 1)):
            return True
        try:
            return identity_of(resolve(self.base, written[0])) == self.identity
        except ValueError:
            return False


def _may_be_onward(step: Step, signs: Mapping[str, float]) -> bool:
    """An address that seems to lead back, or to another page size, needs a link that says otherwise."""
    is_called_next = bool(signs.keys() & _CALLED_NEXT)
    if step.goes_back:
        return step.may_count_down and is_called_next
    # CodeIgniter calls its offset `per_page`.
    return not step.only_resizes or is_called_next or "arrow" in signs


def _worth(step: Step) -> float:
    """What the address adds to the signs."""
    if step.goes_back or not step.there.is_paged:
        return 0
    return 1 + step.is_within_list / 2 + step.follows / 2
