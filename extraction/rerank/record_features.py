"""Features that tell whether a record is one of the wanted kind at all."""

from collections import Counter

import numpy as np

from extraction.arrays import Floats
from extraction.labels.fields import Fields
from extraction.pages.model import HEADINGS, Page
from extraction.rerank.slot_features import template_features
from extraction.training.rounds import Round

_NEIGHBOURHOOD = 7


def record_features(last: Round, current: Fields) -> dict[str, Floats]:
    problem = last.problem
    anchors = np.minimum(last.label_table.qualities.sum(axis=1) / 2, 1)
    per_source = [
        _of_source(last, current, source, anchors[records.start : records.stop])
        for source, records in enumerate(problem.records_of)
    ]
    return {name: np.concatenate([features[name] for features in per_source]) for name in per_source[0]}


def _of_source(last: Round, current: Fields, source: int, anchors: Floats) -> dict[str, Floats]:
    problem = last.problem
    listing, records = problem.listings[source], problem.records_of[source]
    own = slice(records.start, records.stop)
    likeness = np.array([choice.likeness for choice in listing.choices]).clip(0, 1.1)
    models = anchors + 0.02 * likeness**4 + 1e-6
    models /= models.sum()
    certainty = current.probabilities[own] * (current.spans[own, :, 1] > 0)
    usual = models @ certainty
    complete = certainty @ usual / (usual.sum() + 0.01)
    lengths = np.log([len(entry) for entry in listing.entries])
    coverage = np.diff(current.spans[own]).sum(axis=(1, 2)) / np.exp(lengths)
    elements = [entry.page.elements[entry.page.tokens.elements[entry.bounds[0]]] for entry in listing.entries]
    blocks = [entry.page.lines[entry.page.tokens.lines[entry.bounds[0]]].block for entry in listing.entries]
    page = listing.entries[0].page
    is_heading = (
        np.array([page.elements[block].tag in HEADINGS | {"th", "caption"} for block in blocks]) * 1.0
    )
    paths = np.unique([page.styled_paths[block] for block in blocks], return_inverse=True)[1]
    sections = np.unique(listing.sections, return_inverse=True)[1]
    section_size = np.bincount(sections)[sections]
    anchored = np.flatnonzero(anchors >= 0.5)
    positions = np.arange(len(records))
    outside = (
        np.maximum(anchored[0] - positions, positions - anchored[-1]).clip(0)
        if len(anchored)
        else positions * 0
    )

    texts = Counter(entry.letters for entry in listing.entries)
    parents = [page.elements[block].parent for block in blocks]
    holders = [page.elements[p].parent if page.elements[p].tag == "tr" else p for p in parents]
    opens = np.append(True, np.diff(holders) != 0)

    is_parent = np.array(
        [_heads_a_list(page, e.bounds[1], b) for e, b in zip(listing.entries, blocks, strict=True)]
    )

    window = np.full(_NEIGHBOURHOOD, 1 / _NEIGHBOURHOOD)

    def nearby(values: Floats) -> Floats:
        return np.convolve(np.pad(values, _NEIGHBOURHOOD // 2, "symmetric"), window, "valid")

    def in_section(values: Floats) -> Floats:
        return np.asarray(np.bincount(sections, values)[sections] / section_size)

    return {
        "anchored": anchors,
        "likeness": likeness,
        "likeness against most": likeness - np.median(likeness),
        "complete": complete,
        "complete against most": complete - np.median(complete),
        "lacks a usual column": (usual * (1 - certainty)).max(axis=1),
        "longer record": (lengths - models @ lengths).clip(0, 3),
        "shorter record": (models @ lengths - lengths).clip(0, 3),
        "coverage against usual": coverage - models @ coverage,
        "other style": np.array([choice.style > 0 for choice in listing.choices]) * 1.0,
        "in navigation": np.array([element.in_navigation for element in elements]) * 1.0,
        "unusual heading": np.abs(is_heading - models @ is_heading),
        "unusual parent": (is_parent - models @ is_parent).clip(0),
        "opens its list": opens * (1 - opens.mean()),
        "is first": (positions == 0) * 1.0,
        "repeated": np.array([texts[entry.letters] > 1 for entry in listing.entries]) * 1.0,
        "usual place": np.sqrt(np.bincount(paths, models)[paths]),
        "likeness nearby": nearby(likeness),
        "complete nearby": nearby(complete),
        "complete in section": in_section(complete),
        "section is anchored": np.minimum(in_section(anchors) * section_size, 1),
        "anchors missed by section": np.log1p(section_size * anchors.mean()) * (in_section(anchors) == 0),
        "beyond the anchors": np.log1p(outside * anchors.mean()),
        "source is anchored": np.full(len(records), np.sqrt(anchors.mean())),
    } | template_features(listing, problem.slots.states[own], models)


def _heads_a_list(page: Page, end: int, block: int) -> float:
    """1 for a list item's own line, above the list that is nested in it."""
    item = page.elements[block]
    item = page.elements[item.parent] if page.is_wrapper(item) else item
    return float(item.tag == "li" and end < item.last and page.lines[page.tokens.lines[end]].block != block)
