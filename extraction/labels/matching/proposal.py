"""A list's own columns, for a user who has named none."""

import re
from collections import Counter

import numpy as np

from extraction.arrays import Ints
from extraction.labels.matching import weights
from extraction.labels.matching.captions import Captions
from extraction.labels.matching.features import cheap_features
from extraction.labels.matching.profiles import Profiles
from extraction.labels.matching.quoting import quote_values
from extraction.labels.matching.scoring import flatten
from extraction.labels.matching.source import Source, analyse
from extraction.labels.matching.wanted import Known, Wanted
from extraction.records.gaps import GapKind
from extraction.records.outline import Outline
from extraction.types import MAX_COLUMN_NAME_LENGTH, MAX_COLUMNS, Proposal

_LEAST_FILLED = 0.25
_CLASH = 0.2
_LEAST_DISTINCT = 0.05
# What is added to a part's log-odds of being some column: for filling a table's cell, for being set off by
# markup on both sides, and for each record in ten that has it.
_CELL, _SET_OFF, _FILLED = 6.0, 2.0, 0.3
_LEAST_ODDS = -3.0
_ROWS = 4
_TYPE_NAMES = {"date": "Date", "time": "Time", "money": "Price", "year": "Year"}
_STYLING = re.compile(
    r"(?:text|font|flex|grid|col|row|item|card|cell|list|link|span|div|label|value|field|content|wrap|inner"
    r"|container|block|box|body|head|left|right|small|large|medium|bold|gray|grey|data|meta|info|view|test"
    r"|primary|secondary|base|size|color|style|heading|line|display|result|post|entry|active|first|last|css).*"
)


def distinct_lists(outline: Outline) -> list[tuple[Source, int]]:
    """The page's lists that have any column, the main one first."""
    source = analyse(outline, weights.fitted().shapes, are_distinct=True)
    return [(source, n) for n in range(len(source.lists)) if len(slot_columns(source, n))] if source else []


def propose_table(source: Source, number: int) -> Proposal:
    parts = slot_columns(source, number)
    spans = source.spans[parts, : len(source.samples[number])]
    is_filled = spans[:, :, 1] > 0
    order = np.argsort(-is_filled.sum(axis=0), kind="stable").tolist()
    shown = order[:_ROWS]
    for filled in is_filled:
        shown += [record for record in order if filled[record]][: not filled[shown].any()]
    columns = [quote_values(source.page, own[sorted(shown)]) for own in spans]
    return Proposal(_names(source.profiles.only(parts)), tuple(zip(*columns, strict=True)))


def slot_columns(source: Source, number: int) -> Ints:
    """The parts that make the list's table, in the order in which they stand. None overlap, and all vary."""
    parts = np.flatnonzero(source.list_of == number)
    profiles, fitted = source.profiles.only(parts), weights.fitted()
    wanted = Wanted(("", " "), Known.join([]), None, fitted.names)
    everyone = np.arange(len(parts))
    features = cheap_features(profiles, wanted)
    first, other = (flatten(features, everyone, 0 * everyone + column) for column in (0, 1))
    odds = np.maximum(fitted.shortlist.log_odds(first), fitted.shortlist.log_odds(other))
    cut = np.minimum(first["cut before"], first["cut after"]) * GapKind.EDGE
    is_line = (first["line before"] + first["line after"] > 1.9) & (first["lines within"] < 0.3)
    is_cell = is_line & (first["has a caption: header"] > 0)
    odds += _CELL * is_cell + _SET_OFF * (cut >= GapKind.MARKUP - 0.5) + _FILLED * 10 * (first["filled"] - 1)
    is_captioned = first["has a caption: before"] + first["has a caption: after"] > 0
    is_apt = (
        ((cut >= GapKind.COLON) | is_captioned)
        & (first["lines within"] < 0.5)
        & (first["splits a word"] < 0.3)
    )
    is_apt &= (first["filled"] >= _LEAST_FILLED) | is_cell
    is_varied = (first["distinct"] >= _LEAST_DISTINCT) | (
        is_cell & (first["linked"] + first["in a control"] == 0)
    )
    firsts, lasts = source.spans[parts].transpose(2, 0, 1)
    is_free, chosen = is_apt & is_varied & (first["in a control"] < 0.5), list[int]()
    while is_free.any() and len(chosen) < MAX_COLUMNS:
        best = int(np.argmax(np.where(is_free, odds, -np.inf)))
        if chosen and odds[best] < _LEAST_ODDS:
            break
        overlaps = ((firsts < lasts[best]) & (firsts[best] < lasts)).sum(axis=1) > _CLASH * (lasts > 0).sum(
            axis=1
        )
        is_copy = ((profiles.values == profiles.values[best]) | (lasts == 0)).all(axis=1)
        is_free &= ~overlaps & ~(is_copy & ~is_cell)
        chosen.append(best)
    return parts[sorted(chosen, key=lambda part: first["start"][part])]


def _names(profiles: Profiles) -> tuple[str, ...]:
    captions = [Captions(*row) for row in profiles.captions.tolist()]
    uses = Counter(word for own in captions for word in own.markup.split())
    names: list[str] = []
    for number, own in enumerate(captions):
        kind = profiles.type_of(number)
        words = [w for w in own.markup.split() if uses[w] == 1 and len(w) > 3 and not _STYLING.fullmatch(w)]
        has_colon = profiles.trait(number, "follows a colon") > 0.5
        unit = own.after if kind == "number" else ""
        name = (
            own.header
            or own.before * has_colon
            or own.key
            or unit
            or _TYPE_NAMES.get(kind)
            or own.before * (kind != "words")
        )
        name = name or next(iter(words), "Text" if kind == "words" else kind)
        name = (name[0].upper() + name[1:]).rstrip(" :")[: MAX_COLUMN_NAME_LENGTH - 4] or "Text"
        taken = {each.casefold() for each in names}
        numbered = (name, *(f"{name} {n}" for n in range(2, MAX_COLUMNS + 2)))
        names.append(next(each for each in numbered if each.casefold() not in taken))
    return tuple(names)
