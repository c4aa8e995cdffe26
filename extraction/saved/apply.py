"""Reads pages with a saved model."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from extraction.arranging.groups import Groups
from extraction.arrays import Floats, spread_evenly
from extraction.checks.alerts import lower_confidence, settled_cells
from extraction.checks.notes import matching_notes
from extraction.corrections import ChooseRegion, Correction
from extraction.crf.chain import Layout, Scores
from extraction.crf.features import Coded, features_of
from extraction.crf.model import Weights, score_effects
from extraction.crf.templates import GAP_TEMPLATES, TOKEN_TEMPLATES, Template
from extraction.labels.corrections import pin_corrections
from extraction.labels.fields import Fields
from extraction.labels.label import labels_of
from extraction.labels.slot_fields import ColumnSlots, SlotFields, read_slots
from extraction.options import Options
from extraction.pages import Page
from extraction.reading import Group, read_table
from extraction.records.choose import choose_records, under_headers
from extraction.records.listing import Listing
from extraction.resolve.addresses.columns import host_of
from extraction.resolve.assembly import Frame, empty_pages
from extraction.resolve.guesses import doubted
from extraction.rules import parse_rules
from extraction.rules.decoder import Potentials
from extraction.saved.list_guide import SavedListGuide, StyleFit
from extraction.saved.model import SavedModel, Site
from extraction.training.decoding import best_fields, decode
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.training.rulebook import Rulebook, chain_potentials
from extraction.types import Extraction, FailedSource, SourceResult

_NO_FIT = "The saved model does not fit this page: no list on it is like those that it was taught on."
_USUAL_LIKENESS = 0.85
_UNSURE = 0.8
_LEAST_JUDGED = 4
_UNLIKE_TRUST = 0.35
_OUTSIDE_SLOT = 5.0
"""What a word outside a column's slot costs it, in log-odds. A nearly hard rule outweighs it."""
_PENALTY_SAMPLE = 100
"""As many records as a run learns a penalty from, so that the two are on one scale."""


class _Match(NamedTuple):
    site: Site
    fit: StyleFit
    listing: Listing

    @property
    def likeness(self) -> float:
        """Of the list's better records to those that were taught: it may hold other entries too."""
        return sorted(choice.likeness for choice in self.listing.choices)[3 * len(self.listing.choices) // 4]

    @property
    def has_headers(self) -> bool:
        """False for a table that now names a wanted column otherwise: another may have taken its place."""
        choices, page = self.listing.choices, self.listing.page
        return any(
            under_headers(page, [c.parts], frozenset(self.site.lists[c.style].headers)) for c in choices
        )


def apply_model(
    model: SavedModel, pages: Sequence[Page | FailedSource], corrections: Sequence[Correction] = ()
) -> Extraction:
    """Corrections hold for the records that they name, and teach nothing."""
    groups = Groups(pages)
    corrections = groups.gathered(corrections)
    frame = Frame(model.examples, model.text, model.addresses, model.key, groups.pages)
    matches = {number: match for number, page in frame.readable.items() if (match := _match(model, page))}
    listings = [match.listing for match in matches.values()]
    pinned = pin_corrections(corrections, model.text.columns, listings, [c.name for c in model.addresses])
    options = Options(rules=parse_rules(model.rules, model.text.columns))
    problem = Problem(model.text, listings, options).with_corrections(pinned.by_row)
    outcome, sureness = _decode(model, problem, list(matches.values())) if matches else (None, np.zeros(0))
    excluded = {number: _excluded(match, corrections) for number, match in matches.items()}
    patterns = {n: matches[n].site.patterns if n in matches else {} for n in frame.readable}
    guesses = {n: partial(_as_guess, model, m.site.guess) for n, m in matches.items() if m.site.guess}
    table = read_table(frame, [Group(problem, outcome, excluded, (), guesses)], pinned, patterns).table
    sources = list(table.sources)
    for number in frame.readable.keys() - matches.keys():
        sources[number] = replace(sources[number], error=_NO_FIT, misfit=_NO_FIT, needs_example=False)
    for (number, match), own in zip(matches.items(), problem.records_of, strict=True):
        misfit = _misfit(model, match, sources[number], sureness[own.start : own.stop])
        sources[number] = replace(sources[number], misfit=misfit)
    emptied = {
        (number, position, column)
        for number, match in matches.items()
        for column, _, _ in _emptied(model, match.site, sources[number])
        for position, record in enumerate(sources[number].records)
        if column not in record.cells
    }
    misfits = (f"{source.name}: {source.misfit}" for source in sources if source.misfit and not source.error)
    notes = (*misfits, *table.notes, *matching_notes(sources))
    table = replace(table, sources=tuple(sources), method="saved", notes=notes)
    return groups.scattered(lower_confidence(table, emptied - settled_cells(table, pinned.found)))


def _as_guess(model: SavedModel, trusts: Sequence[float], result: SourceResult) -> SourceResult:
    by_name = dict(zip(model.text.columns, trusts, strict=True))
    return doubted(result, lambda name: by_name.get(name, max(trusts)))


def _match(model: SavedModel, page: Page) -> _Match | None:
    """The site that the page looks most like, among those of its host if there are any."""
    host, guide = host_of(page.sheets[0].url or page.name), SavedListGuide(page)
    sites = [site for site in model.sites if site.layout == page.layout]
    if not sites:
        sites = [site for site in model.sites if not site.layout or site.layout.kind == "data"]
    sites = [site for site in sites if host and site.host == host] or sites
    fits = [(site, fit) for site in sites if (fit := guide.fit(site.lists))]
    if not fits:
        return None
    site, fit = max(
        fits, key=lambda pair: (pair[0].name == page.name, pair[1].likeness + 0.1 * pair[1].has_classes)
    )
    choices = choose_records(guide.outline, partial(guide.lists_like, site.lists))
    return _Match(site, fit, Listing(page, choices, site.habits, site.template)) if choices else None


def _decode(model: SavedModel, problem: Problem, matches: Sequence[_Match]) -> tuple[Outcome, Floats]:
    """The fields, and the CRF's own certainty of each record."""
    labels, layout = len(model.text.columns) + 1, problem.chains.layout
    effects = Weights(
        np.concatenate(
            [
                _look_up(features_of(m.listing).tokens, TOKEN_TEMPLATES, m.site.effects[0], labels)
                for m in matches
            ]
        ),
        np.concatenate(
            [
                _look_up(features_of(m.listing).gaps, GAP_TEMPLATES, m.site.effects[1], 2 * labels)
                for m in matches
            ]
        ),
        np.array([match.site.changes for match in matches]),
    )
    scores = score_effects(problem.chains, effects)
    fields = best_fields(decode(layout, scores, problem.correction_labels))
    is_alike = np.array(
        [c.likeness >= m.site.lists[c.style].least_likeness for m in matches for c in m.listing.choices]
    )
    is_alike[[record for record, _ in problem.corrections]] = True
    nothing: ColumnSlots = [[]] * (labels - 1)
    slots = read_slots(
        problem, [m.site.slots if m.site.slots and m.has_headers else nothing for m in matches]
    )
    fields = slots.imposed_on(fields.only(is_alike[:, None]), layout.offsets)
    # A slot that an unlike record happens to fill is no proof that it is wanted.
    fields = replace(
        fields,
        probabilities=np.where(is_alike[:, None], fields.probabilities, fields.probabilities * _UNLIKE_TRUST),
    )
    rulebook = _rulebook(model, problem, fields)
    fields = rulebook.enforce(fields, partial(_potentials, layout, scores, slots))
    trust = np.array([np.multiply(m.site.trust, min(m.likeness / _USUAL_LIKENESS, 1)) for m in matches])
    trusted = Fields(fields.spans, fields.probabilities * trust[layout.sources].clip(0.5))
    return Outcome(trusted, findings=rulebook.findings, slots=slots), fields.certainty


def _rulebook(model: SavedModel, problem: Problem, fields: Fields) -> Rulebook:
    """A penalty that neither the model nor its rule gives is learned from the surest records at hand."""
    rulebook, pairs = Rulebook(problem), zip(problem.options.rules, model.penalties, strict=True)
    if any(rule.penalty is None and saved is None for rule, saved in pairs):
        sure = spread_evenly(np.flatnonzero(fields.certainty >= _UNSURE).tolist())[:_PENALTY_SAMPLE]
        rulebook.learn_penalties(
            {r: labels_of(fields.spans[r].tolist(), len(problem.entries[r])) for r in sure}
        )
    penalties = zip(model.penalties, rulebook.findings.penalties, strict=True)
    rulebook.findings.penalties = [own if saved is None else saved for saved, own in penalties]
    return rulebook


def _potentials(layout: Layout, scores: Scores, slots: SlotFields, record: int) -> Potentials:
    """What a rule takes from one column must not swell another that has its slot."""
    potentials = chain_potentials(layout, scores, record)
    token = potentials.token.copy()
    for column in np.flatnonzero(slots.is_settled[record]):
        first, last = slots.spans[record, column]
        token[:first, column + 1] -= _OUTSIDE_SLOT
        token[last:, column + 1] -= _OUTSIDE_SLOT
    return potentials._replace(token=token)


def _look_up(
    coded: Coded,
    templates: Sequence[Template],
    known: Mapping[str, Mapping[Hashable, list[float]]],
    width: int,
) -> Floats:
    """A row for each of a page's features. One that the model never met adds nothing."""
    nothing, rows = [0.0] * width, []
    for template, values in zip(templates, coded.values, strict=True):
        own = known.get(template.name, {})
        rows += [own.get(value, nothing) for value in values]
    return np.array(rows)


def _excluded(match: _Match, corrections: Sequence[Correction]) -> set[str]:
    wishes = dict.fromkeys(match.site.excluded_sections, False) | {
        c.name: c.included
        for c in corrections
        if isinstance(c, ChooseRegion) and c.source == match.listing.page.name
    }
    return {name for name, included in wishes.items() if not included}


def _emptied(model: SavedModel, site: Site, result: SourceResult) -> Iterator[tuple[str, float, float]]:
    """The columns that far fewer records fill than when it was taught, each with both shares."""
    for column, usual in zip(model.text.columns, site.filled, strict=True):
        share = sum(column in record.cells for record in result.records) / max(len(result.records), 1)
        if usual >= 0.5 and share < usual / 2:
            yield column, share, usual


def _misfit(model: SavedModel, match: _Match, result: SourceResult, sureness: Floats) -> str:
    """Signs that the site has changed, or is another."""
    site, page, signs = match.site, match.listing.page, []
    host = host_of(page.sheets[0].url)
    if host and site.host and host != site.host:
        signs.append(f"the model was not taught on {host}")
    if not match.has_headers:
        signs.append("its table has other headers")
    if match.likeness < _USUAL_LIKENESS:
        signs.append("its records are written otherwise")
    elif not match.fit.has_classes:
        signs.append("its markup has changed")
    if len(sureness) >= _LEAST_JUDGED:
        for column, share, usual in _emptied(model, site, result):
            signs.append(f"“{column}” is filled in {share:.0%} of its records, against {usual:.0%} before")
        signs += [
            f"“{column}” is empty"
            for column in site.addressed
            if not any(column in record.cells for record in result.records)
        ]
    if empty := empty_pages(result):
        signs.append(empty)
    if not sureness.any() or np.median(sureness[sureness > 0]) < _UNSURE:
        signs.append("most of its records were read with doubt")
    return f"The saved model may no longer fit: {'; '.join(signs)}. Check the rows." if signs else ""
