"""A list's own columns, for a user who has named none."""

import numpy as np

from extraction.arrays import Ints
from extraction.labels.matching import weights
from extraction.labels.matching.captions import Captions
from extraction.labels.matching.features import Features, own_features
from extraction.labels.matching.naming import name_columns
from extraction.labels.matching.quoting import quote_values
from extraction.labels.matching.source import Source, analyse, count_overlaps
from extraction.limits import MAX_COLUMNS
from extraction.records.gaps import GapKind
from extraction.records.outline import Outline
from extraction.types import Proposal

_CLASH = 0.2
_LEAST_DISTINCT = 0.05
_LEAST_FILLED, _LEAST_FILLED_UNNAMED = 0.25, 0.5
_LEAST_CUT = GapKind.COLON - 0.5
_RUNNING = 0.45
"""A text that is so much of its record holds several fields. Any other is one, until the user splits it."""
_SHORT, _PROSE = 15, 60
"""In tokens: from a longer text no date or amount is taken, and one longer still is not split at all."""
# What is added to a part's log-odds of being a whole value: for filling a table's cell, for being in every
# record, and for standing alike in all.
_CELL, _FILLED, _STEADY = 8.0, 2.0, 2.0
_MOST_OUTSIDE_TABLES = 12
_ROWS = 4


def distinct_lists(outline: Outline) -> list[tuple[Source, int]]:
    """The page's lists that have any column, the main one first."""
    source = analyse(outline, weights.fitted().shapes, are_distinct=True)
    return [(source, n) for n in range(len(source.lists)) if len(slot_columns(source, n))] if source else []


def propose_table(source: Source, number: int) -> Proposal:
    parts = slot_columns(source, number)
    spans = source.spans[parts, : len(source.samples[number])]
    is_filled = spans[:, :, 1] > 0
    names, values = name_columns(source.profiles.only(parts)), source.profiles.values[parts, : spans.shape[1]]
    is_header = (values == np.array(names, object)[:, None]).any(axis=0)
    order = np.argsort(-is_filled.sum(axis=0) * ~is_header, kind="stable").tolist()
    shown = order[:_ROWS]
    for filled in is_filled:
        shown += [record for record in order if filled[record]][: not filled[shown].any()]
    columns = [quote_values(source.page, own[sorted(shown)]) for own in spans]
    return Proposal(names, tuple(zip(*columns, strict=True)))


def slot_columns(source: Source, number: int) -> Ints:
    """The parts that make the list's table, in the order in which they stand. None overlap, and all vary."""
    parts = np.flatnonzero(source.list_of == number)
    profiles = source.profiles.only(parts)
    own = own_features(profiles)
    is_line = (own["line before"] + own["line after"] > 1.9) & (own["lines within"] < 0.3)
    is_cell = is_line & (own["has a caption: header"] > 0)
    odds = weights.fitted().fields.log_odds(own)
    odds += _CELL * is_cell + _FILLED * own["filled"] - _STEADY * own["unsteady"]
    captions = set(profiles.captions[own["follows a colon"] > 0.5, Captions._fields.index("before")]) - {""}
    is_caption = np.array(
        [sum(v in captions for v in row) > 0.3 * sum(map(bool, row)) for row in profiles.values]
    )
    is_free = (is_cell | (_may_be_columns(own) & ~is_caption)) & (own["distinct"] >= _LEAST_DISTINCT)
    spans = source.spans[parts]
    is_filled, chosen = spans[:, :, 1] > 0, list[int]()
    while is_free.any() and len(chosen) < MAX_COLUMNS:
        chosen.append(best := int(np.argmax(np.where(is_free, odds, -np.inf))))
        overlaps = count_overlaps(spans, best)
        repeats = ((profiles.values == profiles.values[best]) & is_filled).sum(axis=1) * ~is_cell
        is_free &= np.maximum(overlaps, repeats / 3) <= _CLASH * is_filled.sum(axis=1)
    worths = own["filled"] * (1 + own["distinct"]) + own["money"] + own["date"] + own["linked"] - own["start"]
    ranked = sorted(chosen, key=lambda part: -worths[part])
    kept = [part for rank, part in enumerate(ranked) if is_cell[part] or rank < _MOST_OUTSIDE_TABLES]
    return parts[sorted(kept, key=lambda part: own["start"][part])]


def _may_be_columns(own: Features) -> np.ndarray:
    """All of a text but its template's words, a typed value, or a stretch of a record of running text."""
    sides = ("before", "after")
    is_typed = own["date"] + own["time"] + own["money"] > 0.7
    is_named = is_typed | (own["has a caption: before"] + own["has a caption: key"] > 0)
    size = np.exp(2 * own["tokens"])
    text_size = size + sum(np.expm1(2 * own[f"tokens {side}"]) for side in sides)
    is_running = (own["share of the record"] * text_size / size >= _RUNNING) & (text_size < _PROSE)
    is_cut = [own[f"cut {side}"] * GapKind.EDGE >= _LEAST_CUT for side in sides]
    is_whole = [
        (own[f"tokens {side}"] < 0.12)
        | ((own[f"has a caption: {side}"] > 0) & (own[f"free words {side}"] < 0.1))
        for side in sides
    ]
    return np.asarray(
        ((is_typed & (text_size < _SHORT)) | np.all(np.logical_or(is_whole, is_running & is_cut), axis=0))
        & (own["lines within"] < 0.5)
        & (own["splits a word"] < 0.3)
        & (own["in a control"] < 0.5)
        & (own["filled"] >= np.where(is_named, _LEAST_FILLED, _LEAST_FILLED_UNNAMED))
    )
