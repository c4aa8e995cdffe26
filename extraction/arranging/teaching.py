"""Learns a locator for each column, from the examples' pages and a sample of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from extraction.arranging.blocks import CAPTION, CUES, MARKUP, PATH, RANK, Blocks, kind_of, wording
from extraction.arranging.item_page import ItemPage, Place
from extraction.arranging.locating import Found, locate, shape_of, value_words
from extraction.arranging.stretches import Block
from extraction.pages.layout import Locator
from extraction.pages.model import HEADINGS
from extraction.values.words import words_of

_MAX_SEEDS = 12
_MAX_OTHERS = 60
_ALONE = 0.9
"""A landmark is on one block at most, in this share of the pages that have it."""
_SELDOM = 0.15
_KIND_WEIGHTS = {CAPTION: 3.0, RANK: 0.5, "in": 0.5, "before": 0.5, "under": 0.5}
"""Against 1 for any other trait. Ranks and neighbours change when another field is missing."""

Taught = tuple[ItemPage, Sequence[str]]
"""An example, with the page that it is from."""


class Sample:
    """How often each trait stands on some pages of a template."""

    def __init__(self, pages: Sequence[Blocks]) -> None:
        self.pages = pages
        self._counts: dict[str, list[int]] = {}

    def counts(self, trait: str) -> list[int]:
        """On each page that has it."""
        if trait not in self._counts:
            self._counts[trait] = [count for blocks in self.pages if (count := blocks.counts[trait])]
        return self._counts[trait]

    def weight(self, trait: str) -> float:
        """A trait says more, the fewer blocks of a page have it. One of a single page is a value's."""
        counts, kind = self.counts(trait), kind_of(trait)
        if not counts or (len(counts) == 1 < len(self.pages) and kind not in (CAPTION, PATH)):
            return 0.0
        return _KIND_WEIGHTS.get(kind, 1.0) / fmean(counts)

    def is_alone(self, trait: str) -> bool:
        return self.counts(trait).count(1) >= _ALONE * len(self.counts(trait))


class _Contender(NamedTuple):
    rank: tuple[float, ...]
    locator: Locator
    found: list[Found | None]
    """On each example's page."""


def teach(columns: Sequence[str], taught: Sequence[Taught], sample: Sequence[ItemPage]) -> list[Locator]:
    """Columns that share a block, as a title and its year may, share a locator."""
    samples: dict[bool, Sample] = {}
    chosen: list[_Contender] = []
    for column, name in enumerate(columns):
        stated, best = [(page, row[column], row) for page, row in taught if row[column].strip()], None
        for in_data in (False, True) if stated else ():
            if in_data not in samples:
                samples[in_data] = Sample([own for page in sample if (own := page.blocks(in_data=in_data))])
            own_best = _best(name, stated, taught, samples[in_data], in_data=in_data)
            if own_best and (not best or own_best.rank[:2] > best.rank[:2]):
                best = own_best
            if best and best.rank[0] == len(stated) and best.rank[1]:
                break
        if best and all(best.found != other.found for other in chosen):
            chosen.append(best)
    unfilled = [
        name for n, name in enumerate(columns) if name and not any(row[n].strip() for _, row in taught)
    ]
    shown = samples.get(False) or Sample([page.shown for page in sample])
    return [each.locator for each in chosen] + [
        named for name in unfilled if (named := _by_name(name, shown))
    ]


def _best(
    name: str,
    stated: Sequence[tuple[ItemPage, str, Sequence[str]]],
    taught: Sequence[Taught],
    sample: Sample,
    *,
    in_data: bool,
) -> _Contender | None:
    held = [
        (blocks, _apart(blocks, places, value, row))
        for page, value, row in stated
        if (blocks := page.blocks(in_data=in_data)) and (places := page.places(value, in_data=in_data))
    ]
    contenders = []
    for alike in _alike(held, sample):
        locator = locator_of(
            [(blocks, place) for (blocks, _), place in zip(held, alike, strict=True)], sample
        )
        found = [locate(blocks, locator) for blocks, _ in held]
        right = [
            place
            for (_, own), at in zip(held, found, strict=True)
            for place in own
            if at and at.block == place.block
        ]
        if 2 * len(right) > len(held):
            pages = (page.blocks(in_data=in_data) for page, _ in taught)
            rank = _rank(name, locator, right, held[0][0], alike[0].block, sample)
            everywhere = [locate(blocks, locator) if blocks else None for blocks in pages]
            contenders.append(_Contender(rank, replace(locator, is_in_data=in_data), everywhere))
    if not contenders:
        return None
    best = max(contenders, key=lambda each: each.rank)
    return best._replace(locator=replace(best.locator, twin=_twin(name, best, contenders, taught)))


def _apart(blocks: Blocks, places: list[Place], value: str, row: Sequence[str]) -> list[Place]:
    """No two cells share words, so a brand is better read from anywhere but the name that it opens."""
    longer = [other for other in row if other != value and set(words_of(value)) < set(words_of(other))]
    texts = [(place, " ".join(blocks.text(place.block).split())) for place in places]
    inside = [p for p, text in texts if any(o in text and value not in text.replace(o, "") for o in longer)]
    return [place for place in places if place not in inside] or places


def _alike(held: Sequence[tuple[Blocks, list[Place]]], sample: Sample) -> Iterator[tuple[Place, ...]]:
    """For each place of the rarest value, the place of each other example's that is most like it."""

    def likeness(one: Place, other: Place) -> float:
        return sum(map(sample.weight, sorted(one.block.traits & other.block.traits)))

    seeds = [seed for _, places in sorted(held, key=lambda pair: len(pair[1]))[:2] for seed in places]
    yield from dict.fromkeys(
        tuple(max(places, key=lambda place: (likeness(seed, place), place == seed)) for _, places in held)
        for seed in seeds[: 2 * _MAX_SEEDS]
    )


def locator_of(places: Sequence[tuple[Blocks, Place]], sample: Sample) -> Locator:
    own = [_template_traits(place) for _, place in places]
    shares = Counter(trait for traits in own for trait in traits)
    weights = {
        t: weight for t in sorted(shares) if (weight := sample.weight(t) * (shares[t] / len(own)) ** 2)
    }
    shared = [trait for trait in weights if shares[trait] == len(own)]
    # Another example may word its caption otherwise, as "Born" and "Date of birth".
    is_named = all(any(kind_of(trait) == CAPTION for trait in traits) for traits in own)
    captions = [trait for trait in weights if is_named and kind_of(trait) == CAPTION]
    captions = [trait for trait in captions if len(sample.counts(trait)) > 1 or len(captions) == 1]
    # On a page with one field alone, nothing shows that its first words are set as a caption.
    named = {f"{kind} {caption.partition(' ')[2]}" for caption in captions for kind in ("after", "opens")}
    captions += [trait for trait in shared if trait in named and sample.is_alone(trait)]
    near = {trait for trait in weights if kind_of(trait) == PATH}
    beside: list[tuple[Blocks, Block | None]] = [(blocks, place.block) for blocks, place in places]
    beside += [(blocks, None) for blocks in sample.pages if any(map(blocks.counts.__getitem__, captions))]
    is_classed = any(kind_of(trait) == "has" and sample.is_alone(trait) for trait in shared)
    others = {
        trait
        for blocks, own_block in beside
        for block in blocks.all
        if not block.traits.isdisjoint(near) and block.traits.isdisjoint(captions)
        if not (own_block and block.overlaps(own_block))
        for trait in block.of_kind(CAPTION, "has")
        if kind_of(trait) == CAPTION or (is_classed and trait not in shares and sample.is_alone(trait))
    }
    total = sum(weights.values()) or 1.0
    return Locator(
        places[0][1].block.label,
        {trait: round(weight / total, 5) for trait, weight in weights.items()},
        tuple(captions),
        tuple(trait for trait in shared if kind_of(trait) in CUES and sample.is_alone(trait)),
        tuple(trait for trait in shared if kind_of(trait) in MARKUP and sample.is_alone(trait)),
        tuple(sorted(others)[:_MAX_OTHERS]),
        tuple(sorted({shape_of(blocks.text(place.block)) for blocks, place in places})),
    )


def _template_traits(place: Place) -> set[str]:
    """Without those that are made of the value's words: a title may have a colon, and open with “The”."""
    label = f"{CAPTION} {wording(place.block.label)}"
    return {
        trait
        for trait in place.block.traits
        if trait == label
        or kind_of(trait) not in (CAPTION, "opens", "closes")
        or place.words.isdisjoint(trait.split()[1:])
        or (kind_of(trait) == CAPTION and not place.words.issuperset(trait.split()[1:]))
    }


def _rank(
    name: str, locator: Locator, right: Sequence[Place], blocks: Blocks, block: Block, sample: Sample
) -> tuple[float, ...]:
    """Best is what gives the examples back, differs from page to page, and is surely found on most."""
    found = [(own, at) for own in sample.pages if (at := locate(own, locator))]
    texts = {own.text(at.block) if at.block.first < at.block.last else id(own) for own, at in found}
    element, size = blocks.page.elements[block.element], fmean(p.block.last - p.block.first for p in right)
    return (
        len(right),
        len(texts) > 1 or bool(locator.captions) or len(sample.pages) == 1,
        not element.in_navigation,
        round(2 * sum(not at.is_doubtful for _, at in found) / len(sample.pages))
        + 2 * _is_named(name, locator)
        - 3 * (sum(at.is_doubtful for _, at in found) > _SELDOM * len(found))
        + 2 * all(place.is_exact for place in right)
        + bool(locator.captions or element.tag in HEADINGS)
        + bool(locator.captions or locator.landmarks or locator.cues)
        - 2 * element.is_struck
        - (size > 12 + fmean(len(place.words) for place in right)),
        sum(not at.is_doubtful for _, at in found),
        -size,
        -block.first,
    )


def _is_named(column: str, locator: Locator) -> bool:
    return any(set(wording(column).split()) <= set(caption.split()[1:]) for caption in locator.captions)


def _by_name(column: str, sample: Sample) -> Locator | None:
    """For a column that no example fills: the field whose caption is its name."""
    caption = f"{CAPTION} {wording(column)}"
    places = [
        (blocks, Place(block, True, frozenset(value_words(blocks, block))))
        for blocks in sample.pages
        for block in blocks.all
        if caption in block.traits and blocks.counts[caption] == 1
    ]
    return replace(locator_of(places, sample), column=column) if places else None


def _twin(column: str, best: _Contender, contenders: Sequence[_Contender], taught: Sequence[Taught]) -> str:
    """The examples cannot tell a price from a list price that is the same in them all."""
    if not best.locator.captions or _is_named(column, best.locator):
        return ""

    def values(contender: _Contender) -> list[list[str]]:
        pages = (page.blocks(in_data=contender.locator.is_in_data) for page, _ in taught)
        pairs = zip(pages, contender.found, strict=True)
        return [value_words(blocks, at.block) if blocks and at else [] for blocks, at in pairs]

    twins = (
        c for c in contenders if c.locator.captions and c.found != best.found and values(c) == values(best)
    )
    return next((t for c in twins for t in c.locator.captions if t not in best.locator.captions), "")
