"""Records aligned into slots, by partial tree alignment (Zhai and Liu, 2005).

The template is a tree of slots. Each record's children are matched to a slot's children in order, by dynamic
programming, and a child that matches none becomes a new slot. So a badge shifts nothing after it.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints, spread_evenly
from extraction.pages.model import KEYED, Page
from extraction.records.choose import Chosen
from extraction.records.trees import TEXT, Node, Trees

_SAMPLE = 60
"""So many records make the template. The rest add a slot only for what is new."""
_MAX_CHILDREN = 60
_MAX_SAVED_CHILDREN = 2_000
_COMMON = 0.15
"""A word that opens a line in this share of the records may be the template's, as a caption is."""
_LEAD = re.compile(r"\W{0,3}([^\W\d]+)")
_CAPTION = re.compile(r"\W{0,3}([^\W\d][^\n\d:：]{0,29})[:：]")
_RARE = "?"
"""Stands for any caption that few records have. It may be a value, as a term in a glossary is."""
_DIGITS = re.compile(r"\d+")
# What a node must score to fill a slot, and what each likeness adds. Equal class names are enough; elements
# with no class, or with other ones, must also be alike in their text or their children.
_LEAST_SCORE = 0.6
_CLASSES, _NO_CLASSES = 2.5, 0.7
_WEIGHTS = {"shape": 0.5, "children": 0.4, "lead": 0.8, "follows": 0.8, "caption": 1.0}
_USUAL = 0.3
_LEAST_USUAL = 4


class Traits(NamedTuple):
    """What a node is like, apart from the value in it."""

    kind: str
    """Its role, or else its tag and whether it is struck out."""
    classes: str
    shape: str
    children: str
    lead: str
    follows: str
    """The lead of the sibling before it."""
    caption: str


@dataclass
class Slot:
    kind: str
    children: list[int] = field(default_factory=list)
    count: int = 0
    traits: dict[str, dict[str, int]] = field(default_factory=dict)
    """By trait, how many of its nodes had each value."""

    def add(self, traits: Traits) -> None:
        self.count += 1
        for name in ("classes", *_WEIGHTS):
            counts, value = self.traits.setdefault(name, {}), getattr(traits, name)
            counts[value] = counts.get(value, 0) + 1

    def score(self, traits: Traits) -> float:
        """Above 0 if a node with these traits may fill it."""
        if traits.kind != self.kind:
            return 0.0
        if " " in traits.kind:  # a role
            return _CLASSES
        captions = self.traits["caption"]
        uncaptioned = captions.get("", 0) + captions.get(_RARE, 0)
        if traits.caption and traits.caption not in captions and 2 * uncaptioned < self.count:
            return 0.0
        score = max(_class_likeness(traits.classes, own) for own in self.traits["classes"]) - _LEAST_SCORE
        for name, weight in _WEIGHTS.items():
            if (value := getattr(traits, name)) not in ("", _RARE):
                score += weight * self.traits[name].get(value, 0) / self.count
        return score


@dataclass
class Template:
    slots: list[Slot]
    """The first is the record itself."""
    common: list[str]
    """The leads and captions that many records have."""

    @property
    def is_whole(self) -> bool:
        """For one that was read from a file."""
        return bool(self.slots) and all(
            all(0 < child < len(self.slots) for child in slot.children)
            and len(slot.children) <= _MAX_SAVED_CHILDREN
            and (not number or (slot.count > 0 and all(map(slot.traits.get, ("classes", *_WEIGHTS)))))
            for number, slot in enumerate(self.slots)
        )


@lru_cache(maxsize=20_000)
def _class_likeness(one: str, other: str) -> float:
    if one == other:
        return _CLASSES if one else _NO_CLASSES
    ones, others = set(one.split()), set(other.split())
    return (_CLASSES - 1) * len(ones & others) / len(ones | others)


class Alignment:
    """One source's records, aligned to a template of their own or to a saved one."""

    def __init__(self, page: Page, choices: Sequence[Chosen], saved: Template | None = None) -> None:
        self.page, self._trees, self._size = page, Trees(page, choices), len(choices)
        order = spread_evenly(range(len(choices)))
        sample = [] if saved else [self._trees[record] for record in order[:_SAMPLE]]
        self.template = deepcopy(saved) if saved else Template([Slot("")], self._common_words(sample))
        self._common = frozenset(self.template.common)
        self._matched: dict[tuple[int, tuple[Traits, ...]], list[int | None]] = {}
        self._named: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for number, slot in enumerate(self.template.slots):
            for classes in slot.traits.get("classes", ()):
                self._named[slot.kind, classes].add(number)
        # Records of the commonest build go first, so that odd ones are aligned to them.
        builds = [tuple(node.tag for node in tree.walk()) for tree in sample]
        counts = Counter(builds)
        for number in sorted(range(len(sample)), key=lambda n: (-counts[builds[n]], -len(builds[n]))):
            self._align(sample[number], learns=True)

    def tree(self, record: int) -> Node:
        """With the slot of each node."""
        root = self._trees[record]
        self._align(root, learns=False)
        return root

    def share(self, slot: int) -> float:
        """Of the records, those that fill it."""
        return self.template.slots[slot].count / max(self.template.slots[0].count, 1) if slot >= 0 else 0.0

    def fit(self, record: int) -> float:
        """The share of the usual slots that the record fills. A bare line has too few to tell."""
        return len(self.summary[1][record] & self._usual) / max(len(self._usual), _LEAST_USUAL)

    @cached_property
    def _usual(self) -> frozenset[int]:
        counts = Counter(slot for slots in self.summary[1] for slot in slots)
        return frozenset(slot for slot, count in counts.items() if 2 * count > self._size)

    @cached_property
    def summary(self) -> tuple[Ints, list[frozenset[int]]]:
        """The slot of the line of text that holds each token of the page, and the slots of each record."""
        starts, of_token, filled = self.page.tokens.starts, np.zeros(len(self.page.tokens), np.int64), []
        kinds: dict[frozenset[int], frozenset[int]] = {}
        for record in range(self._size):
            nodes = list(self.tree(record).walk())
            for node in nodes:
                if node.tag == TEXT:
                    of_token[bisect_left(starts, node.start) : bisect_left(starts, node.end)] = max(
                        node.slot, 0
                    )
            slots = frozenset(node.slot for node in nodes if node.children or node.start == node.end)
            filled.append(kinds.setdefault(slots, slots))
        return of_token, filled

    def _common_words(self, trees: Iterable[Node]) -> list[str]:
        openings = [
            {w for node in tree.walk() if node.tag == TEXT for w in self._opening(node)} for tree in trees
        ]
        counts = Counter(word for words in openings for word in words if word)
        return sorted(word for word, count in counts.items() if count >= max(2, _COMMON * len(openings)))

    def _opening(self, node: Node) -> tuple[str, str]:
        lead = _LEAD.match(self.page.text, node.start, node.end)
        caption = lead and _CAPTION.match(self.page.text, node.start, node.end)
        return lead[1] if lead else "", f"{caption[1]}:" if caption else ""

    def _describe(self, nodes: Sequence[Node]) -> tuple[Traits, ...]:
        found, follows, open_caption = [], "", ""
        for node in nodes:
            if node.role:
                found.append(_of_role(node.role))
                continue
            element, text = self.page.elements[node.element], self.page.text[node.start : node.end]
            lead, caption = self._opening(node) if self._common else ("", "")
            lead, caption = lead * (lead in self._common), caption * (caption in self._common)
            caption *= "\n" not in text or len(node.children) == 2
            found.append(
                Traits(
                    node.tag + "~" * element.is_struck,
                    "" if node.tag == TEXT else _DIGITS.sub("", element.classes),
                    _shape(text),
                    " ".join([child.tag for child in node.children[:4]]),
                    lead,
                    follows,
                    caption or open_caption,
                )
            )
            follows, open_caption = (
                lead,
                (caption or lead or _RARE) * (node.tag == "dt" or text.endswith((":", "："))),
            )
        return tuple(found)

    def _align(self, root: Node, *, learns: bool) -> None:
        """Top down. A node that matches none of its parent's slots waits until the others have theirs."""
        slots, root.slot, used = self.template.slots, 0, {0}
        ready: list[Node] = [root]
        waiting: deque[tuple[Node, int, Traits]] = deque()
        while ready or waiting:
            if ready:
                parent = ready.pop()
                if not learns and (plain := self._plain_text(parent, used)):
                    parent.children[0].slot = plain
                    used.add(plain)
                    continue
                key = parent.slot, self._describe(parent.children)
                places = self._matched.get(key) or self._matched.setdefault(key, self._match(*key))
                found = list(enumerate(zip(places, key[1], strict=True)))
            else:
                parent, position, traits = waiting.popleft()
                found = [(position, (self._place(parent, position, traits, used), traits))]
            for position, (slot, traits) in found:
                child = parent.children[position]
                if slot is None or slot in used:
                    waiting.append((parent, position, traits))
                elif slot >= 0:
                    child.slot = slot
                    used.add(slot)
                    ready += [child] * bool(child.children)
                    if learns or not slots[slot].count:
                        slots[slot].add(traits)
                        self._named[traits[:2]].add(slot)
        if learns:
            slots[0].count += 1
            self._matched.clear()

    def _plain_text(self, parent: Node, used: set[int]) -> int:
        """The slot of a cell's only line, where the template has no other for it and no caption; or 0."""
        known = self.template.slots[parent.slot].children
        if not parent.role or len(known) != 1 or len(parent.children) != 1 or known[0] in used:
            return 0
        slot = self.template.slots[known[0]]
        is_plain = (
            slot.kind == parent.children[0].tag == TEXT and not self.page.elements[parent.element].is_struck
        )
        return known[0] if is_plain and slot.traits["caption"].keys() == {""} else 0

    def _place(self, parent: Node, position: int, traits: Traits, used: set[int]) -> int:
        """The one slot with its caption or classes, as when the order or a wrapper changes; or a new one."""
        slots, known = self.template.slots, self.template.slots[parent.slot].children
        caption = traits.caption if traits.caption not in ("", _RARE) else None
        captioned = {
            s for s in known if caption in slots[s].traits.get("caption", ()) and slots[s].kind == traits.kind
        }
        is_named = traits.classes or traits.kind.startswith(KEYED)
        for own in (captioned, self._named[traits[:2]] if is_named else ()):
            if len(own) == 1 and (slot := min(own)) not in used and slots[slot].score(traits) > 0:
                return slot
        if len(known) >= _MAX_CHILDREN and " " not in traits.kind:
            return -1
        before = [child.slot for child in parent.children[:position] if child.slot in known]
        known.insert(known.index(before[-1]) + 1 if before else 0, len(slots))
        slots.append(Slot(traits.kind))
        self._matched.clear()
        return len(slots) - 1

    def _match(self, parent: int, nodes: Sequence[Traits]) -> list[int | None]:
        """The slot of each node among its parent's, so that the order holds and the scores add up to most."""
        slots, known = self.template.slots, self.template.slots[parent].children
        gains = [[0.0] * len(known) for _ in nodes]
        best = [[0.0] * (len(known) + 1) for _ in range(len(nodes) + 1)]
        for i in reversed(range(len(nodes))):
            namesakes = self._named[nodes[i][:2]] if nodes[i].classes else ()
            for j in reversed(range(len(known))):
                is_elsewhere = namesakes and known[j] not in namesakes
                if (score := slots[known[j]].score(nodes[i]) - _CLASSES / 2 * bool(is_elsewhere)) > 0:
                    gains[i][j] = best[i + 1][j + 1] + score + _USUAL * self.share(known[j])
                best[i][j] = max(gains[i][j], best[i + 1][j], best[i][j + 1])
        places: list[int | None] = []
        passed = 0
        for own, totals in zip(gains, best, strict=False):
            place = next((j for j in range(passed, len(known)) if own[j] == totals[passed] > 0), None)
            places.append(None if place is None else known[place])
            passed = passed if place is None else place + 1
        return places


@lru_cache(maxsize=1_000)
def _of_role(role: str) -> Traits:
    return Traits(role, "", "", "", "", "", "")


@lru_cache(maxsize=20_000)
def _shape(text: str) -> str:
    """Digits, letters or both, and roughly how many."""
    digits, letters = sum(map(str.isdecimal, text[:40])), sum(map(str.isalpha, text[:40]))
    return f"{'9' * (digits > 0)}{'a' * (letters > digits)}{'+' * (len(text) > 60)}." if text else "-"
