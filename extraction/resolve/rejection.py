"""Why an entry of a chosen list is no record."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from extraction.labels.slot_fields import State
from extraction.records.entries import Entry
from extraction.records.screening import HEADER, NOTICE
from extraction.records.trees import TEXT
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.values.words import words_of

UNLIKE = "It is written unlike the other records."
UNFIT = "Its text fits none of the columns."
LIKE_REJECTED = "It is like a record that you rejected."

LEAST_CONFIDENCE = 0.4
_UNLIKE = 0.6
_USUAL = 0.6
"""A column or a slot that this share of the records have is expected of all."""
_WHOLE = 0.8
_NOTICE_WORDS = 4
"""A record may say "Out of stock" in place of its price. An advert says more."""
_ADVERT_CLASS = re.compile(
    r"(?<![a-z])(?:ads?|advert[a-z]*|promo[a-z]*|sponsor[a-z]*|banner|cta|newsletter)(?![a-z])"
)


def rejections(problem: Problem, outcome: Outcome, source: int) -> Iterator[str]:
    """For each of the source's entries; "" for a record."""
    listing, records, fields = problem.listings[source], problem.records_of[source], outcome.fields
    own = slice(records.start, records.stop)
    states = outcome.slots.states[own] if outcome.slots else np.zeros((len(records), 1))
    is_usual = (states == State.FIRM).mean(axis=0) >= _USUAL
    typical = int((states == State.FIRM).sum(axis=1).argmax())
    has_words = fields.spans[own, :, 1].max(axis=1).tolist()
    surest = fields.probabilities[own].max(axis=1).tolist()
    firm_counts = (states == State.FIRM).sum(axis=1).tolist()
    lacking_counts = (states[:, is_usual] == State.ABSENT).sum(axis=1).tolist()
    names = [list(words_of(name)) for name in problem.examples.columns]
    shown = {label.record for label in problem.example_labels}
    for number, (record, entry, screened) in enumerate(
        zip(records, listing.entries, listing.screened, strict=True)
    ):
        if record in outcome.verdicts:
            yield "" if outcome.verdicts[record] else LIKE_REJECTED
            continue
        firm, lacking = firm_counts[number], lacking_counts[number]
        if record in shown or (record, 0) in problem.corrections:
            screened = screened and None
        elif not screened and _names_columns(names, entry, fields.spans[record].tolist()):
            screened = HEADER
        elif (
            not screened
            and lacking
            and _is_notice(problem, source, number, typical, lacking / is_usual.sum())
        ):
            screened = NOTICE
        fills_template = firm > 1 or (
            firm
            and (
                not has_words[number]
                or screened == ""
                or (not entry.roles[-1] and listing.alignment.fit(number) >= _USUAL)
            )
        )
        if screened or fills_template or surest[number] >= LEAST_CONFIDENCE:
            yield screened or ""
        elif listing.choices[number].likeness < _UNLIKE:
            yield UNLIKE
        else:
            yield UNFIT


def _names_columns(names: Sequence[list[str]], entry: Entry, spans: Sequence[Sequence[int]]) -> bool:
    found = [
        entry.words[first:last] == name for name, (first, last) in zip(names, spans, strict=True) if last
    ]
    return 2 * sum(found) > len(found)


def _is_notice(problem: Problem, source: int, number: int, typical: int, lacking: float) -> bool:
    """Whether an entry that lacks its columns has text of its own instead, or calls itself an advert."""
    alignment = problem.listings[source].alignment
    page, tree = alignment.page, alignment.tree(number)
    nodes = list(tree.walk())
    usual = {page.elements[node.element].classes for node in alignment.tree(typical).walk()}
    if any(
        _ADVERT_CLASS.search(own.lower())
        for own in {page.elements[n.element].classes for n in nodes[:3]} - usual
    ):
        return True
    if lacking < 0.5 or alignment.fit(number) >= _WHOLE:
        return False
    strange = [node for node in nodes if node.tag == TEXT and alignment.share(node.slot) < 1 - _USUAL]
    has_form = any(
        node.tag in ("form", "input") and alignment.share(node.slot) < 1 - _USUAL for node in nodes
    )
    return (
        has_form or sum(len(words_of(page.text[node.start : node.end])) for node in strange) >= _NOTICE_WORDS
    )
