"""Finds a field on a page by its locator."""

from typing import NamedTuple

from extraction.arranging.blocks import CAPTION, CONTINUED, PATH, RANK, Blocks, wording
from extraction.arranging.stretches import Block
from extraction.pages.layout import Locator

_LEAST_SCORE = 0.2
"""Under it, a block with the right caption is some other thing's, such as a recommended product's."""
_SURE_SCORE = 0.4
_LEAST_UNNAMED_SCORE = 0.4
_CLOSE = 0.97
"""A rival that scores this share of the best block's score may as well be the field."""


class Found(NamedTuple):
    block: Block
    is_doubtful: bool


def shape_of(text: str) -> str:
    return "9" * any(map(str.isdecimal, text)) + "a" * any(map(str.isalpha, text))


def locate(blocks: Blocks, locator: Locator) -> Found | None:
    """None where the page lacks the field. A caption outranks markup, and markup outranks position."""
    signs = {*locator.captions, *locator.cues, *locator.landmarks}
    paths = {trait for trait in locator.weights if trait.startswith(PATH)}
    ranked = []
    for block in blocks.all:
        if not block.traits.isdisjoint(signs or paths):
            score = sum(locator.weights[trait] for trait in sorted(block.traits & locator.weights.keys()))
            if (is_sure := _verdict(blocks, block, locator, score)) is not None:
                ranked.append((not block.traits.isdisjoint(locator.captions), score, is_sure, block))
    if not ranked:
        return None
    is_named, score, is_sure, best = max(ranked, key=lambda each: each[:2])
    has_rival = any(
        named == is_named
        and (own >= _CLOSE * score or (named and block.of_kind(PATH) == best.of_kind(PATH)))
        and not block.overlaps(best)
        and blocks.text(block) != blocks.text(best)
        for named, own, _, block in ranked
    )
    may_go_on = CONTINUED in best.traits and CONTINUED not in locator.weights
    return Found(best, not is_sure or may_go_on or has_rival or _differs_from_twin(blocks, best, locator))


def _verdict(blocks: Blocks, block: Block, locator: Locator, score: float) -> bool | None:
    """Whether the block is surely the field. None if it is not the field."""
    # After an empty cell, the next caption stands where the value would.
    is_marked_alike = not block.of_kind(PATH).isdisjoint(locator.weights)
    if blocks.text(block).endswith(":") or (blocks.stretches.is_label(block) and not is_marked_alike):
        return None
    if not block.traits.isdisjoint(locator.captions):
        return score >= _SURE_SCORE if score >= _LEAST_SCORE else None
    if not block.traits.isdisjoint(locator.others):
        return None
    is_renamed = bool(block.of_kind(CAPTION))
    has_shape = shape_of(blocks.text(block)) in locator.shapes
    if not block.traits.isdisjoint(locator.landmarks):
        return not locator.captions or (has_shape and not is_renamed)
    if locator.captions or score < _LEAST_UNNAMED_SCORE or not is_marked_alike:
        return None
    if locator.landmarks or locator.cues:
        is_worded = any(not cue.startswith("after") for cue in block.traits.intersection(locator.cues))
        is_placed = not locator.landmarks and has_shape and not is_renamed
        return True if is_worded or is_placed else False if has_shape and not is_renamed else None
    # Among blocks that are marked up alike, a place counts only if there are as many as in the examples.
    return has_shape and any(" of " in trait and trait in locator.weights for trait in block.of_kind(RANK))


def _differs_from_twin(blocks: Blocks, block: Block, locator: Locator) -> bool:
    twin = next((own for own in blocks.all if locator.twin in own.traits), None) if locator.twin else None
    return twin is not None and value_words(blocks, twin) != value_words(blocks, block)


def value_words(blocks: Blocks, block: Block) -> list[str]:
    """A block's words without those of its caption."""
    named = {word for trait in block.of_kind(CAPTION) for word in trait.split()[1:]}
    return [word for word in blocks.page.words[block.first : block.last] if wording(word) not in named]
