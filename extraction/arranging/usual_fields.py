"""The fields of item pages that hold no example: what has a caption or markup of its own, and varies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from extraction.arranging.blocks import CAPTION, MARKUP, PATH, SEVERAL_LINES, Blocks
from extraction.arranging.item_page import ItemPage, Place
from extraction.arranging.locating import shape_of, value_words
from extraction.arranging.stretches import Block
from extraction.arranging.teaching import Sample, locator_of
from extraction.limits import MAX_COLUMNS
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.records.candidates import candidate_lists
from extraction.records.entries import lay_out
from extraction.records.keyed import is_data
from extraction.records.outline import Outline
from extraction.records.regions import other_lists

_LEAST_CAPTIONED, _LEAST_MARKED = 0.3, 0.6
"""The share of the pages that must have a field."""
_USUAL = 0.8
_MAX_TOKENS = 40
_LEAST_FIELDS = 3
_RECORDS_PER_FIELD = 5
"""A page with a longer list than so many records to each captioned field is there for that list."""

Occurrences = list[tuple[Blocks, Block]]


def usual_layout(pages: Sequence[ItemPage]) -> Layout | None:
    """None if the pages seem to be lists."""
    if not _share_words([page.page for page in pages]):
        return None
    sample = Sample([page.shown for page in pages])
    fields = _fields(sample)
    captioned = [own for own in fields if own[0][1].of_kind(CAPTION)]
    shapes = {shape_of(" ".join(value_words(*own[0]))) for own in captioned}
    # A name and a number in each row is a list of figures, as of another year on each page.
    if (
        len(fields) < 2
        or len(captioned) > MAX_COLUMNS
        or (shapes == {"9"} and len(captioned) > _LEAST_FIELDS)
    ):
        return None
    usual = sum(len(own) >= _USUAL * len(pages) for own in captioned)
    room = _RECORDS_PER_FIELD * usual if usual >= _LEAST_FIELDS else 0
    if _list_size(pages, fields) > room:
        return None
    locators = (
        locator_of([(blocks, _place(blocks, block)) for blocks, block in own], sample)
        for own in sorted(fields[:MAX_COLUMNS], key=lambda own: own[0][1].first)
    )
    return Layout("items", tuple(locators))


def _share_words(pages: Sequence[Page]) -> bool:
    """Whether nearly all have some of the same lines or captions, as the pages of one template do."""
    openings = ({page.text[line.start : line.end].partition(":")[0] for line in page.lines} for page in pages)
    counts = Counter(opening for own in openings for opening in own)
    return is_data(pages[0]) or any(count >= _USUAL * len(pages) for count in counts.values())


def _place(blocks: Blocks, block: Block) -> Place:
    return Place(block, True, frozenset(value_words(blocks, block)))


def _fields(sample: Sample) -> list[Occurrences]:
    """The captioned ones first."""
    by_sign: dict[tuple[bool, str, str], Occurrences] = defaultdict(list)
    for blocks in sample.pages:
        for block in blocks.all:
            is_plain = block.last - block.first <= _MAX_TOKENS and SEVERAL_LINES not in block.traits
            is_text = block.first < block.last and not blocks.stretches.is_label(block)
            if is_text and not blocks.page.elements[block.element].in_navigation:
                # With its path, since related items have the same captions, and so may another site.
                for trait in block.of_kind(CAPTION) or (block.of_kind(*MARKUP) if is_plain else ()):
                    path = max(block.of_kind(PATH), key=len)
                    by_sign[not trait.startswith(CAPTION), trait, path].append((blocks, block))
    taken: dict[Blocks, list[Block]] = defaultdict(list)
    fields = []
    for (is_unnamed, trait, _), own in sorted(by_sign.items(), key=lambda p: (p[0][0], -len(p[1]), p[0])):
        least = (_LEAST_MARKED if is_unnamed else _LEAST_CAPTIONED) * len(sample.pages)
        is_alone = len({blocks for blocks, _ in own}) == len(own) and (
            not is_unnamed or sample.is_alone(trait)
        )
        varies = len({blocks.text(block) for blocks, block in own}) > 1
        is_free = not any(block.overlaps(other) for blocks, block in own for other in taken[blocks])
        if len(own) >= least and is_alone and varies and is_free:
            fields.append(own)
            for blocks, block in own:
                taken[blocks].append(block)
    return fields


def _list_size(pages: Sequence[ItemPage], fields: Sequence[Occurrences]) -> int:
    """The most records that a list of the first page has, besides its fields and the template's own."""
    page, other = pages[0].page, pages[1].page
    page = page if page.lists else replace(page, lists=candidate_lists(page))
    own = [block for field in fields for blocks, block in field if blocks is pages[0].shown]
    other_text, sizes = " ".join(other.text.split()), [0]
    for records in other_lists(Outline(page), ()).values():
        entries = (lay_out(page, record.parts) for record in records)
        free = (e for e in entries if not any(b.first < e.bounds[1] and e.bounds[0] < b.last for b in own))
        sizes.append(sum(entry.text not in other_text for entry in free))
    return max(sizes) if max(sizes) > 1 else 0
