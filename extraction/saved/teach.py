"""Sums up a source of a finished run in its slots and one CRF.

A run's reading of a source draws on the other sources, the reranker, rules and corrections. A new page comes
alone, so the site's CRF is fitted to that reading, as if the user had labelled every record so.
"""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice

import numpy as np

from extraction.arrays import Floats, Ints, spread_evenly
from extraction.crf.features import Coded, build_chains, features_of
from extraction.crf.model import Model
from extraction.crf.templates import GAP_TEMPLATES, TOKEN_TEMPLATES, Template
from extraction.labels.fields import Fields
from extraction.labels.label import Label, labels_of
from extraction.labels.slot_fields import ColumnSlots, State
from extraction.records.outline import Outline
from extraction.resolve.addresses.columns import host_of
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.guesses import trust_in
from extraction.saved.list_guide import describe_lists
from extraction.saved.model import Effects, Site
from extraction.training.objective import fit
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import SourceResult

_MAX_LABELS = 300
_ITERATIONS = 80
_CORRECTION_WEIGHT = 3.0
_LEAST_EFFECT = 0.02
_FOLLOWED = 0.95


def teach_site(
    problem: Problem,
    outcome: Outcome,
    source: int,
    result: SourceResult,
    patterns: Patterns,
    apart: Container[int],
) -> Site:
    """The records in `apart` have corrections that are to teach nothing."""
    listing, records, fields = problem.listings[source], problem.records_of[source], outcome.fields
    used_refs = {record.ref for record in result.records}
    is_used = np.array([ref in used_refs for ref in listing.refs])
    excluded = sorted(r.name for r in result.regions if r.kind == "section" and not r.included)
    chains = build_chains([features_of(listing)], len(problem.examples.columns))
    wanted = [
        n for n, section in enumerate(listing.sections) if section not in excluded and records[n] not in apart
    ]
    weights, _ = fit(
        chains, _labels(problem, fields, records, wanted, is_used), share=True, iterations=_ITERATIONS
    )
    model = Model(chains, share=True)
    effects = model.effects(model.flatten(weights))
    own = np.array(records)[is_used]
    filled = fields.filled[own]
    values = [
        [entry.tokens[first] for first, last in spans if last] if used else None
        for entry, spans, used in zip(listing.entries, fields.spans[records].tolist(), is_used, strict=True)
    ]
    slots = _followed_slots(problem, outcome, source, own)
    trust = (fields.probabilities[own] * filled).sum(axis=0) / filled.sum(axis=0).clip(1)
    matching, columns = result.matching, problem.examples.columns
    return Site(
        result.name,
        host_of(listing.page.sheets[0].url or result.name),
        describe_lists(Outline(listing.page), listing.choices, values),
        excluded,
        listing.delimiter_stats,
        _by_template(features_of(listing).tokens, TOKEN_TEMPLATES, effects.tokens),
        _by_template(features_of(listing).gaps, GAP_TEMPLATES, effects.gaps),
        effects.changes.ravel().round(3).tolist(),
        filled.mean(axis=0).round(3).tolist(),
        trust.round(3).tolist(),
        patterns,
        tuple(
            column
            for column, count in Counter(name for record in result.records for name in record.cells).items()
            if column not in problem.examples.columns and 2 * count >= len(result.records)
        ),
        listing.alignment.template if slots else None,
        slots,
        [round(trust_in(matching, column), 3) for column in columns] if matching else None,
        listing.page.layout,
    )


def _followed_slots(problem: Problem, outcome: Outcome, source: int, records: Ints) -> ColumnSlots | None:
    """Without those that corrections or rules overruled, and those that decided nothing."""
    if not (slots := outcome.slots):
        return None
    is_firm = problem.slots.states[records] == State.FIRM
    is_answered = np.isin(records, [record for record, _ in problem.corrections])
    is_retaught = (is_firm & (slots.states[records] != State.FIRM))[~is_answered].any(axis=0)
    is_followed = is_firm & (slots.spans[records] == outcome.fields.spans[records]).all(axis=2)
    is_kept = (is_followed.sum(axis=0) > _FOLLOWED * is_firm.sum(axis=0)) & ~is_retaught
    kept = [own if keep else [] for own, keep in zip(slots.columns[source], is_kept, strict=True)]
    return kept if any(kept) else None


def _labels(
    problem: Problem,
    fields: Fields,
    records: range,
    wanted: Sequence[int],
    is_used: Sequence[bool] | np.ndarray,
) -> list[Label]:
    """Those that the user has corrected come first. A rejected entry shows what holds no field."""
    certainty, labels = fields.certainty, []
    corrected = [n for n in wanted if (records[n], 0) in problem.corrections]
    for number in list(dict.fromkeys(corrected + spread_evenly(wanted)))[:_MAX_LABELS]:
        record = records[number]
        spans = fields.spans[record].tolist() if is_used[number] else []
        sequence = labels_of(spans, len(problem.entries[record]))
        for column, first, last, _ in fields.repeats.get(record, ()) if spans else ():
            sequence[first:last] = [column + 1] * (last - first)
        weight = _CORRECTION_WEIGHT if number in corrected else float(certainty[record]) if spans else 0.5
        labels.append(Label(number, (), (), weight=weight, sequence=tuple(sequence)))
    return labels


def _by_template(coded: Coded, templates: Sequence[Template], effects: Floats) -> Effects:
    rows = zip(effects.round(2).tolist(), np.abs(effects).max(axis=1) >= _LEAST_EFFECT, strict=True)
    return {
        template.name: [
            (value, row)
            for value, (row, matters) in zip(values, islice(rows, len(values)), strict=True)
            if matters
        ]
        for template, values in zip(templates, coded.values, strict=True)
    }
