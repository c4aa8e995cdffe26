"""Where on a page the values of known rows stand."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median_low

from extraction.records.find import Match, as_shown, find_on_page, specificity
from extraction.records.outline import Outline
from extraction.records.shared_keys import NO_KEYS, Keys
from extraction.values.words import words_of

_MAX_ANCHORS = 8
_MAX_ROWS = 60
_ENOUGH_VALUES = 900
"""The rarest rows are chosen from those that hold so many."""
_LEAST_SHARE = 0.36
_MENTION = 0.8
"""The worth of a value amid other text, on a page where it also fills an element by itself."""

Values = tuple[str, ...]


@dataclass(frozen=True)
class RowMatch:
    """One known row on one page. Each tuple has an item per column."""

    row: int
    """Its position among the known rows, of which the examples come first."""
    is_example: bool
    values: Values
    matches: tuple[list[Match], ...]
    weights: tuple[float, ...]
    anchors: tuple[Match, ...]
    """The matches of its rarest values: where its record may be."""
    lengths: tuple[int, ...]
    """How many words each column usually has."""
    is_whole: bool = True
    """False for an example with values that are not in the visible text."""

    @property
    def names(self) -> list[Match]:
        """The matches of its one rarest value."""
        return next(matches for matches in self.matches if self.anchors[0] in matches)

    def inside(self, column: int, first: int, last: int) -> Match | None:
        matches = self.matches[column]
        held = matches[bisect_left(matches, (first,)) : bisect_left(matches, (last,))]
        return max((match for match in held if match.last <= last), key=lambda m: m.quality, default=None)

    def before(self, column: int, token: int) -> Match | None:
        place = bisect_left(self.matches[column], (token,))
        return self.matches[column][place - 1] if place else None


def match_rows(
    outline: Outline, examples: Sequence[Values], learned: Sequence[Values] = (), keys: Keys = NO_KEYS
) -> list[RowMatch]:
    """Examples may hold typos. Rows learned from other sources must match letter for letter."""

    @cache
    def find(value: str, forgive_typos: bool) -> list[Match]:
        matches = find_on_page(outline.page, value, forgive_typos=forgive_typos)
        fills = [bool(outline.cuts[match.first] and outline.cuts[match.last]) for match in matches]
        return [
            m._replace(quality=1.0 if own or not any(fills) else _MENTION)
            for m, own in zip(matches, fills, strict=True)
        ]

    def places(cell: tuple[int, str], *, is_example: bool) -> list[Match]:
        matches = find(cell[1], is_example)
        return keys.get(cell, matches) if len(matches) > _MAX_ANCHORS else matches

    found, found_learned = list[RowMatch](), list[RowMatch]()
    lengths = tuple(
        median_low([len(words_of(v)) for v in own if v] or [0]) for own in zip(*examples, strict=True)
    )
    for row, values in enumerate((*(as_shown(outline.page, row) for row in examples), *learned)):
        if len(found_learned) == max(_ENOUGH_VALUES // len(values), _MAX_ROWS):
            break
        is_example = row < len(examples)
        matches = tuple(places(cell, is_example=is_example) for cell in enumerate(values))
        weights = tuple(weight_of(cell, keys) if matches[cell[0]] else 0.0 for cell in enumerate(values))
        telling = sorted(
            (column for column, weight in enumerate(weights) if weight),
            key=lambda column: -weights[column] / len(matches[column]) ** 0.5,
        )
        limit = 5 * _MAX_ANCHORS if is_example else _MAX_ANCHORS
        anchors = tuple(m for c in telling[:2] if len(matches[c]) <= limit for m in matches[c])
        if anchors and is_example:
            found.append(
                RowMatch(row, is_example, values, matches, weights, anchors, lengths, values == examples[row])
            )
        elif anchors and is_convincing(
            sum(weights), len(telling), values, is_rare=len(matches[telling[0]]) <= 2
        ):
            found_learned.append(RowMatch(row, is_example, values, matches, weights, anchors, lengths))
    found_learned.sort(key=lambda row_match: -_rarity(row_match))
    claimed = {token for row_match in found for token in _rarest_tokens(row_match)}
    for row_match in found_learned:
        # Several sources may have given the same row.
        tokens = _rarest_tokens(row_match)
        if len(found) < _MAX_ROWS and 2 * len(tokens & claimed) < len(tokens):
            found.append(row_match)
            claimed |= tokens
    return found


def weight_of(cell: tuple[int, str], keys: Keys) -> float:
    """How much it says to find this value of this column."""
    return 1.0 if cell in keys else specificity(cell[1])


def _rarest_tokens(row_match: RowMatch) -> set[int]:
    return {token for match in row_match.names for token in range(match.first, match.last)}


def _rarity(row_match: RowMatch) -> float:
    return sum(w / len(m) for w, m in zip(row_match.weights, row_match.matches, strict=True) if m)


def is_convincing(weight: float, cells: int, values: Values, *, is_rare: bool = False) -> bool:
    """Whether so many of a row's cells, of such total specificity, can hardly meet by chance.

    A small part of a row, such as its venue and year, convinces only if it is rare on the page.
    """
    if cells == sum(map(bool, values)):
        return True
    is_much = weight >= _LEAST_SHARE * sum(specificity(value) for value in values if value)
    return weight >= (0.8 if cells > 1 else 0.75) and (is_much or is_rare)
