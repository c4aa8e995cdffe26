"""Records that are the same row, by their fields."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from extraction.agreement.clusters import similar_pairs
from extraction.agreement.evidence import UNKNOWN, Evidence
from extraction.agreement.key import Listed
from extraction.agreement.linkage import Linkage, Pair, Said, each_pair
from extraction.arrays import Ints, expit, logit
from extraction.values.compare import Value, differ_in_marks, exact_form, unmarked_form
from extraction.values.words import words_of

_LEAST_SIMILARITY = 0.15
_LEAST_DOUBT = 0.03
_UNSURE = 0.3
"""How often two rows are one thing, where the evidence says so and a rule keeps them apart."""
_NAMESAKES = 0.2
"""The same, where they have one long name and the evidence is against it. A value may be misread."""
_COMPARED = 4
"""So many records of each of two groups stand for it."""
_AFFIX = 4
_MOST_REPEATS = 3
"""A list may name a thing under a few headings. More equal records than this are things of their own."""
_CLASH = -3.0
"""Two groups stay apart if most of their pairs weigh less."""


class Doubt(NamedTuple):
    """Two groups, by position, that may be one thing."""

    group: int
    other: int
    probability: float


def group_by_key(listed: Listed, key: Sequence[int], said: Sequence[Said]) -> list[list[int]]:
    """Records are one row where the key is equal. Those with an empty key join only their repeats."""
    keys = [
        tuple(_exact(row[c]) for c in key) if any(row[c].text for c in key) else (source, *map(_exact, row))
        for row, source in zip(listed.rows, listed.sources, strict=True)
    ]
    unmarked = [
        tuple(_exact(row[c]) if row[c].typed else unmarked_form(row[c].text) for c in key)
        for row in listed.rows
    ]
    spellings = Counter(
        (form, source) for form, source, _ in {*zip(unmarked, listed.sources, keys, strict=True)}
    )
    rivalled = {form for (form, _), count in spellings.items() if count > 1}
    sole = [form if any(form) and form not in rivalled else record for record, form in enumerate(unmarked)]
    return Linkage(listed.sources, keys).link(chain(_equal_pairs(keys), _equal_pairs(sole)), said)


def group_by_evidence(
    listed: Listed,
    key: Sequence[int],
    marks: Sequence[Sequence[str]],
    leads: Sequence[str],
    said: Sequence[Said],
) -> tuple[list[list[int]], list[Doubt]]:
    """`marks` has the columns that tell records apart only within a source, such as links and sections.

    `leads` has where each record links to, if the table doesn't show that. It parts two equal records of a
    source, unless another source lists the thing just once.
    """
    identities = _identities(listed, [*marks, leads])
    repeats = list(_equal_pairs(identities))
    firsts = np.setdiff1d(np.arange(len(identities)), [repeat for _, repeat in repeats])
    linkage = Linkage(listed.sources, identities)
    if len(set(listed.sources)) == 1:
        return linkage.link(repeats, said), []
    distinct = Listed([listed.rows[r] for r in firsts], [listed.sources[r] for r in firsts])
    evidence = Evidence(distinct, key, _candidates(distinct, key))
    odds = np.where(evidence.is_contradicted, -np.inf, evidence.odds)
    is_unsure = evidence.is_unnamed | _have_rival_marks(distinct, key[0], evidence.pairs)
    odds = np.where(is_unsure, odds.clip(max=logit(_UNSURE)), odds)
    # Sorted by their values alone, so that an exact match goes before a near one.
    weights = evidence.weights(evidence.pairs, evidence.levels).sum(axis=1)
    order = np.lexsort((-(evidence.levels[:, key[0]] % UNKNOWN), -weights))
    place_of = dict(zip(firsts.tolist(), range(len(firsts)), strict=True))

    def clash(ones: list[int], others: list[int]) -> bool:
        own, theirs = ([place_of[r] for r in group[:_COMPARED] if r in place_of] for group in (ones, others))
        pairs = np.array(list(product(own, theirs)))
        if len(pairs) < 2 or listed.sources[others[0]] == listed.sources[ones[0]]:
            return False
        levels = evidence.levels_of(pairs)
        against = evidence.are_contradicted(pairs, levels) | (
            evidence.weights(pairs, levels).sum(axis=1) < _CLASH
        )
        return bool(against.mean() > 0.5)

    joins = firsts[evidence.pairs[order[odds[order] > 0]]]
    groups = linkage.link(chain(repeats, each_pair(joins)), said, clash)
    if vouched := list(_vouched_repeats(listed, groups, _identities(listed, marks))):
        groups = linkage.link((), [*said, *vouched])
    number_of = {record: number for number, group in enumerate(groups) for record in group}
    doubts: dict[Pair, float] = defaultdict(float)
    chances = np.maximum(expit(odds), _NAMESAKES * evidence.are_namesakes)
    doubted = np.flatnonzero(chances >= _LEAST_DOUBT)
    for (a, b), probability in zip(each_pair(firsts[evidence.pairs[doubted]]), chances[doubted], strict=True):
        if number_of[a] != number_of[b] and not linkage.are_parted(a, b):
            one, other = sorted((number_of[a], number_of[b]))
            is_stray = probability >= _NAMESAKES and min(len(groups[one]), len(groups[other])) == 1
            if is_stray or linkage.may_join(a, b):
                doubts[one, other] = max(doubts[one, other], min(float(probability), _UNSURE))
    return groups, [Doubt(*pair, probability) for pair, probability in doubts.items()]


def _vouched_repeats(
    listed: Listed, groups: Sequence[Sequence[int]], identities: Sequence[Hashable]
) -> Iterator[Said]:
    """Equal records of a source, where other sources share the one and none the other."""
    sizes = (len({listed.sources[record] for record in group}) for group in groups)
    spread = {record: size for group, size in zip(groups, sizes, strict=True) for record in group}
    counts = Counter(identities)
    for pair in _equal_pairs(identities):
        few, many = sorted(spread[record] for record in pair)
        if few == 1 < many and counts[identities[pair[0]]] <= _MOST_REPEATS:
            yield *pair, True


def _exact(value: Value) -> str:
    return exact_form(*value[:3])


def _identities(listed: Listed, marks: Sequence[Sequence[str]]) -> list[Hashable]:
    """Equal for the repeats within a source. One without a mark is a repeat of the first that has it."""
    identities: list[Hashable] = [
        (source, *map(_exact, row)) for row, source in zip(listed.rows, listed.sources, strict=True)
    ]
    for own in marks:
        firsts = {each: mark for each, mark in reversed(list(zip(identities, own, strict=True))) if mark}
        identities = [(each, mark or firsts.get(each)) for each, mark in zip(identities, own, strict=True)]
    return identities


def _equal_pairs(items: Sequence[Hashable]) -> Iterator[Pair]:
    """Each item with the first that equals it."""
    firsts: dict[Hashable, int] = {}
    return ((first, n) for n, item in enumerate(items) if (first := firsts.setdefault(item, n)) != n)


def _candidates(listed: Listed, key: Sequence[int]) -> Ints:
    """Records of different sources that share rare values, or rare words or ends of their names."""
    texts = []
    for values, forms in zip(listed.rows, listed.forms, strict=True):
        name = values[key[0]]
        plain = forms[key[0]] if name.typed else unmarked_form(name.text)
        parts = (
            ()
            if name.typed or not plain
            else (f"{plain[:_AFFIX]}…", *words_of(name.text), f"…{plain[-_AFFIX:]}")
        )
        whole = (f"{column}:{form}" for column, form in enumerate(forms) if form)
        texts.append([*parts, *whole, "|".join(forms[c] for c in key) or "|".join(forms)])
    return similar_pairs(texts, np.array(listed.sources), _LEAST_SIMILARITY)[0]


def _have_rival_marks(listed: Listed, column: int, pairs: Ints) -> Ints:
    """For each pair, whether its names differ in accents while a source tells two names apart by them."""
    names = [row[column].text for row in listed.rows]
    spellings: dict[tuple[int, str], str] = {}
    rivalled = {
        unmarked_form(name)
        for name, source in zip(names, listed.sources, strict=True)
        if differ_in_marks(spellings.setdefault((source, unmarked_form(name)), name), name)
    }
    found = (
        unmarked_form(names[a]) in rivalled and differ_in_marks(names[a], names[b])
        for a, b in each_pair(pairs)
    )
    return np.fromiter(found, bool) if rivalled else np.zeros(len(pairs), bool)
