"""A cell's value, from the readings of the records that were merged."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from itertools import combinations, islice
from math import exp, prod
from typing import NamedTuple

from extraction.types import Alternative, Cell, Mention
from extraction.values.compare import Likeness, Value, compare, exact_form, plain_form
from extraction.values.words import TOKEN, shape_of, words_of

_COPIED_SHARE = 0.8
_LEAST_COPIED = 5
_CONTENDERS = 8
# Readers of one text err together, so a second witness removes only part of the doubt.
_SECOND_WITNESS = 0.6
# How likely a well-read value is to be right when the sources that contradict it are as many.
_RIVAL_WEIGHT = 0.5
# A fuller or a shorter spelling backs a value in part, and one in the examples' form is preferred.
_PART_BACKING, _TYPICAL_BONUS = 0.3, 0.3
_MERGED_SHIFT, _MERGED_SLOPE = 0.35, 0.62

Witnesses = dict[int, int]
"""Each source's witness. A source and its copies are one witness."""


class Ballot(NamedTuple):
    value: Value
    confidence: float
    mention: Mention


def find_witnesses(
    sources: Sequence[int], groups: Sequence[Sequence[int]], texts: Sequence[str]
) -> Witnesses:
    """A source copies another if most of its records are that one's, word for word."""
    copied: Counter[tuple[int, int]] = Counter()
    for group in groups:
        by_text = defaultdict(set)
        for record in group:
            by_text[_wording(texts[record])].add(sources[record])
        copied.update(pair for own in by_text.values() for pair in combinations(sorted(own), 2))
    sizes = Counter(sources)
    witnesses = {source: source for source in sizes}
    for (one, other), count in copied.items():
        if count >= max(_LEAST_COPIED, _COPIED_SHARE * min(sizes[one], sizes[other])):
            kept, joined = witnesses[one], witnesses[other]
            witnesses = {source: kept if name == joined else name for source, name in witnesses.items()}
    return witnesses


def _wording(text: str) -> str:
    """The text without its rank in the list."""
    return text.lstrip("0123456789.) ").casefold()


class Election:
    """Decides the cells of one column."""

    def __init__(self, examples: Sequence[str], witnesses: Witnesses, guessed: Container[int] = ()) -> None:
        """`guessed` has the matched sources."""
        self.examples = [value.strip() for value in examples if value.strip()]
        self.usual_forms = Counter(trait for value in self.examples for trait in _form_of(value))
        self.witnesses, self.guessed = witnesses, guessed
        self.has_company = len(set(witnesses.values())) > 1

    def decide(self, ballots: Sequence[Ballot], row_trust: float) -> Cell:
        if len(ballots) == 1:
            value, confidence, mention = ballots[0]
            reading = self._in_company(confidence, ballots)
            return cell_of(value, reading * row_trust, reading, 1.0, (mention,))
        camps = _camps(ballots)
        votes = {value: sum(self._testimony(camp)) for value, camp in camps.items()}
        ranked = sorted(camps, key=lambda value: (-votes[value], plain_form(value.text)))
        if len(leaders := ranked[:_CONTENDERS]) > 1:
            backing = {
                v: votes[v] + _PART_BACKING * sum(votes[o] for o in leaders if o != v and _fits(v, o))
                for v in leaders
            }
            ranked[:_CONTENDERS] = sorted(
                leaders,
                key=lambda v: (
                    -backing[v] * (1 + _TYPICAL_BONUS * self._typicality(v.text)),
                    plain_form(v.text),
                ),
            )
        winner, total = ranked[0], sum(votes.values()) or 1.0
        against = sum(votes[value] for value in ranked[1:] if not _fits(winner, value))
        first, *others = sorted(self._testimony(camps[winner]), reverse=True)
        reading = 1 - (1 - first) * prod(1 - _SECOND_WITNESS * confidence for confidence in others)
        reading = self._in_company(reading, camps[winner])
        return cell_of(
            self._spelling(camps[winner]),
            reading * (1 - _RIVAL_WEIGHT * against / total) * row_trust,
            reading,
            1 - sum(votes[value] for value in ranked[1:]) / total,
            mentions_of(camps[winner]),
            tuple(
                Alternative(self._spelling(camps[v]).text, votes[v] / total, mentions_of(camps[v]))
                for v in ranked[1:]
            ),
            is_disputed=len(ranked) > 1,
        )

    def _in_company(self, reading: float, ballots: Sequence[Ballot]) -> float:
        """A guess is calibrated by itself."""
        is_guess = all(ballot.mention.source in self.guessed for ballot in ballots)
        return _among_sources(reading) if self.has_company and not is_guess else reading

    def _testimony(self, ballots: Sequence[Ballot]) -> list[float]:
        """The surest reading of each witness."""
        surest: dict[int, float] = defaultdict(float)
        for ballot in ballots:
            witness = self.witnesses[ballot.mention.source]
            surest[witness] = max(surest[witness], ballot.confidence)
        return list(surest.values())

    def _typicality(self, value: str) -> float:
        traits = _form_of(value)
        return sum(self.usual_forms[trait] for trait in traits) / (len(traits) * max(len(self.examples), 1))

    def _spelling(self, ballots: Sequence[Ballot]) -> Value:
        counts = Counter(ballot.value for ballot in ballots)
        if len(counts) == 1:
            return ballots[0].value
        return max(
            counts,
            key=lambda v: (
                v.typed is not None,
                v.text in self.examples,
                self._typicality(v.text),
                counts[v],
                not v.text.isascii(),
                v.text,
            ),
        )


def cell_of(
    value: Value,
    confidence: float,
    reading: float,
    support: float,
    mentions: tuple[Mention, ...],
    alternatives: tuple[Alternative, ...] = (),
    *,
    is_disputed: bool = False,
) -> Cell:
    return Cell(
        value.text, confidence, reading, support, mentions, alternatives, "read", is_disputed, *value[1:]
    )


def _camps(ballots: Sequence[Ballot]) -> dict[Value, list[Ballot]]:
    """The ballots for each value, whatever its spelling."""
    camps: dict[Value, list[Ballot]] = {}
    camp_of: dict[str, Value] = {}
    for ballot in ballots:
        value = ballot.value
        form = exact_form(*value[:3]) if value.typed else plain_form(value.text)
        if form not in camp_of:
            twins = (other for other in islice(camps, _CONTENDERS) if compare(other, value) == Likeness.SAME)
            camp_of[form] = next(twins, value)
        camps.setdefault(camp_of[form], []).append(ballot)
    return camps


def _among_sources(probability: float) -> float:
    """A well-read value is still wrong in the table if its row should have joined another."""
    odds_for, odds_against = (
        exp(_MERGED_SHIFT) * probability**_MERGED_SLOPE,
        (1 - probability) ** _MERGED_SLOPE,
    )
    return float(odds_for / (odds_for + odds_against))


def _fits(one: Value, other: Value) -> bool:
    return one.is_approximate or other.is_approximate or compare(one, other) >= Likeness.RELATED


def _form_of(value: str) -> list[Hashable]:
    shapes = [shape_of(token) for token in TOKEN.findall(value)] or ["$"]
    return [
        ("comma", "," in value),
        ("first", shapes[0]),
        ("last", shapes[-1]),
        ("one word", len(words_of(value)) == 1),
        ("capitals", value.isupper()),
    ]


def mentions_of(ballots: Sequence[Ballot]) -> tuple[Mention, ...]:
    return tuple(sorted((ballot.mention for ballot in ballots), key=lambda m: (m.source, m.record)))
