"""How much each candidate list looks like what a page is for, by its shape alone."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log, log1p

import numpy as np

from extraction.arrays import Floats, offsets_of, spread_evenly
from extraction.pages.model import HEADINGS, Break, CandidateList, Element
from extraction.records.cuts import cohesion
from extraction.records.looks import Look
from extraction.records.outline import Outline
from extraction.records.regions import worth_of
from extraction.records.tables import TURNED

_CONTENDERS = 60
_SAMPLE = 8
_MOSTLY = 0.8
_OVERLAP_COST, _SAME_TEXT_COST = 0.7, 4.0
"""In log-odds. One who asks for the next list seldom wants another cut of the last."""
_ASIDE = re.compile(
    r"(?<![a-z])(?:nav\w*|(?:sub|mega)?menu|footer|header|side\w*|filters?|facets?|dropdown|related|carousel"
    r"|slider|modal|breadcrumbs?|pagination|widget|recommend\w*)(?![a-z])"
)
"""What the authors of pages call the parts that surround the content."""
_RECORD = re.compile(r"item|card|result|row|entry|listing|post|tile|teaser")


class ListShapes:
    """The page's likeliest lists, and their features."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.page = outline, outline.page
        several = [candidate for candidate in self.page.lists if len(candidate.records) > 1]
        worths = [worth_of(outline, candidate) for candidate in several]
        best = np.argsort(worths, kind="stable")[::-1][:_CONTENDERS].tolist()
        self.lists, self._worths = [several[n] for n in best], [worths[n] for n in best]

    @cached_property
    def features(self) -> dict[str, Floats]:
        rows = [self._describe(candidate) for candidate in self.lists]
        found = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
        found["worth"] = np.log(np.divide(self._worths, self._worths[0])).clip(-4)
        for name in ("records", "cover", "regularity", "tokens"):
            found[f"{name} against the most"] = found[name] - found[name].max()
        return found | self._rivalry(found["regularity"], found["cohesion"])

    def ranked(self, odds: Floats, count: int, *, are_distinct: bool) -> list[int]:
        """The best lists. Each makes way for those elsewhere on the page, before other cuts of its own text.

        With `are_distinct`, a list that has much the same records as a better one is left out.
        """
        odds, chosen = odds.copy(), list[int]()
        while len(chosen) < count and odds.max() > -np.inf:
            chosen.append(best := int(odds.argmax()))
            own = self.lists[best]
            for number, other in enumerate(self.lists):
                middles = other.bounds.sum(axis=1) // 2
                holders = holders_of(own, np.column_stack((middles, middles)))
                if not are_distinct:
                    odds[number] -= _OVERLAP_COST * np.mean(holders >= 0)
                elif len(set(holders[holders >= 0].tolist())) >= _MOSTLY * max(
                    len(holders), len(own.records)
                ):
                    odds[number] = -np.inf
                else:
                    sizes = [np.diff(each.bounds).sum() for each in (own, other)]
                    odds[number] -= _SAME_TEXT_COST * np.mean(holders >= 0) * min(sizes[1] / sizes[0], 1)
            odds[best] = -np.inf
        return chosen

    @cached_property
    def _sums(self) -> dict[str, Floats]:
        """For each trait of a token, how many tokens before each have it."""
        page, traits = self.page, dict[str, list[bool]]()
        for name, test in _ELEMENT_TRAITS.items():
            inherited = traits[name] = []
            for element in page.elements:
                inherited.append(
                    test(element, len(page.tokens)) or (bool(inherited) and inherited[element.parent])
                )
        owners = np.array(page.tokens.elements)
        by_token = {name: np.array(own)[owners] for name, own in traits.items()}
        by_token["digits"] = np.array([word[0].isdecimal() for word in page.words])
        by_token["lines"] = np.zeros(len(owners), bool)
        by_token["lines"][[line.first for line in page.lines if line.before >= Break.LINE]] = True
        by_token["pieces"] = np.diff(owners, prepend=-1) != 0
        return {name: offsets_of(own).astype(float) for name, own in by_token.items()}

    def _describe(self, candidate: CandidateList) -> dict[str, float]:
        page, outline, family = self.page, self.outline, candidate.family
        firsts, lasts = candidate.bounds.T
        lengths, size = lasts - firsts, len(page.tokens)
        counts = {name: sums[lasts] - sums[firsts] for name, sums in self._sums.items()}
        sample = [candidate.records[n] for n in spread_evenly(range(len(lengths)))[:_SAMPLE]]
        traits = [outline.traits(parts) for parts in sample]
        look, texts = Look.of(traits), [tuple(page.words[a:b]) for a, b in candidate.bounds[:50].tolist()]
        words = [word for text in texts for word in text]
        holder = page.elements[page.tokens.elements[firsts[len(firsts) // 2]]]
        while holder.parent > 0 and page.elements[holder.parent].last <= lasts[len(firsts) // 2]:
            holder = page.elements[holder.parent]
        return {
            "records": log(min(len(lengths), 200)),
            "few records": 1 / len(lengths),
            "tokens": log(np.median(lengths)),
            "spread of length": np.log(lengths).std(),
            "cover": lengths.sum() / size,
            "density": lengths.sum() / (lasts[-1] - firsts[0]),
            "adjacent": np.mean(firsts[1:] == lasts[:-1]),
            "start": firsts[0] / size,
            "end": lasts[-1] / size,
            "cohesion": cohesion(outline.cuts, candidate.bounds).mean(),
            "regularity": look.usual,
            "least regular": min(map(look.likeness, traits)),
            "traits": log(np.mean([*map(len, traits)])),
            "distinct records": len(set(texts)) / len(texts),
            "distinct words": len(set(words)) / len(words),
            "distinct openings": len({text[:3] for text in texts}) / len(texts),
            "opens in lower case": np.mean([page.text[page.tokens.starts[f]].islower() for f in firsts[:50]]),
            "is called a record": bool(_RECORD.search(holder.classes.lower())) or holder.tag == "article",
            "is a row": family == "tr",
            "is an item": family == "li",
            "is a cell": family in ("td", "th"),
            "is turned": family == TURNED,
            "is onward": family.endswith(" onward"),
            "is grouped lines": family.endswith(" lines"),
            "is split": family == "split line",
            "is a line": " in " in family,
            **{f"share of {name}": own.sum() / lengths.sum() for name, own in counts.items()},
            **{f"has {name}": np.mean(counts[name] > 0) for name in ("link", "heading", "digits")},
            **{name: log1p(np.median(counts[name])) for name in ("lines", "pieces")},
            **{f"spread of {name}": np.log1p(counts[name]).std() for name in ("lines", "pieces", "heading")},
        }

    def _rivalry(self, regularity: Floats, cohesions: Floats) -> dict[str, Floats]:
        """What the other cuts of the same text say: many of the right list's slots are lists as long."""
        found = np.zeros((4, len(self.lists)))
        for n, own in enumerate(self.lists):
            for m, other in enumerate(self.lists):
                holders = holders_of(own, other.bounds)
                held = holders[holders >= 0]
                if n == m or len(held) < _MOSTLY * len(holders):
                    continue
                reached = len(set(held.tolist()))
                if reached >= _MOSTLY * max(len(held), len(own.records)):
                    found[0, n] += 1
                    found[1, m] = max(found[1, m], regularity[n] * (1 + cohesions[n]) / 2)
                elif reached >= _MOSTLY * len(held):
                    found[2, m] = max(found[2, m], regularity[n] * (1 + cohesions[n]) / 2)
                elif np.diff(other.bounds).sum() >= _MOSTLY * np.diff(own.bounds).sum():
                    found[3, n] = max(found[3, n], regularity[m] - regularity[n] + 0.2)
        found[0] = np.log1p(found[0])
        names = ("lists within", "is within a list", "is part of a longer list", "has a finer cut")
        return dict(zip(names, found, strict=True))


def holders_of(candidate: CandidateList, stretches: Sequence[Sequence[int]] | np.ndarray) -> np.ndarray:
    """The record that holds each stretch of tokens, or -1."""
    firsts, lasts = np.transpose(stretches)
    places = np.searchsorted(candidate.bounds[:, 0], firsts, side="right") - 1
    return np.where((places >= 0) & (lasts <= candidate.bounds[places, 1]), places, -1)


def _is_aside(element: Element, size: int) -> bool:
    """A class on an element that holds most of the page only says which layout it has."""
    is_named = element.tag in ("aside", "footer", "select") or bool(_ASIDE.search(element.classes.lower()))
    return is_named and 2 * (element.last - element.first) < size


_ELEMENT_TRAITS: dict[str, Callable[[Element, int], bool]] = {
    "link": lambda element, _: element.tag == "a",
    "heading": lambda element, _: element.tag in HEADINGS,
    "navigation": lambda element, _: element.in_navigation,
    "aside": _is_aside,
    "main": lambda element, _: element.tag in ("main", "article"),
    "controls": lambda element, _: element.tag in ("label", "button"),
}
