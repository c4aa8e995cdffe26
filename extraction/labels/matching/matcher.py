"""Matches the untaught sources of a run, and says of each what its first records seem to hold."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from extraction.labels.matching import weights
from extraction.labels.matching.assignment import Assignment
from extraction.labels.matching.encoder import Encoder, EncoderError
from extraction.labels.matching.matches import Matches
from extraction.labels.matching.profiles import Profiles
from extraction.labels.matching.proposal import slot_columns
from extraction.labels.matching.quoting import quote_values
from extraction.labels.matching.rounds import assign_all
from extraction.labels.matching.scoring import Shortlist
from extraction.labels.matching.source import Source, analyse, read_columns
from extraction.labels.matching.topics import Topic
from extraction.labels.matching.wanted import Known, Wanted
from extraction.pages import Page
from extraction.records.entries import lay_out
from extraction.records.outline import Outline
from extraction.types import Examples, MatchedColumn, Matching, Record

_LEAST_PROBABILITY, _LEAST_BY_NAMES = 0.2, 0.45
"""Below this a page is refused, since a wrong table is worse than none. Names alone fit more pages."""
_MOST_BY_NAME = 0.85
"""For a column with no example. Its name doesn't say where a value starts and ends, so none is sure."""
_LIKELY_ALTERNATIVES, _MAX_ALTERNATIVES = 5, 12
_QUOTED = 80
_UNTAUGHT = "No list on the page holds an example, or a row of another source"


def match_sources(
    examples: Examples,
    taught: Sequence[tuple[Page, Sequence[Record]]],
    pages: Mapping[int, Page],
    report: Callable[[str], None],
) -> Matches:
    """`taught` has the sources that were read, and `pages` the others by position."""
    fitted, analysed = weights.fitted(), {}
    for number, page in pages.items():
        report(f"Matching the columns of {page.name}")
        analysed[number] = analyse(Outline(page), fitted.shapes)
    sources = {number: source for number, source in analysed.items() if source}
    refused = {number: f"{_UNTAUGHT}." for number in pages if number not in sources}
    if not sources:
        return Matches({}, refused)
    encoder, notes = _encoder(report)
    topic = Topic.join(Topic.of(page, [record.text for record in records]) for page, records in taught)
    topic = topic if topic.records else Topic(tuple(" ".join(row) for row in examples.rows if any(row)))
    wanted = Wanted(examples.columns, _known(examples, taught), encoder, fitted.names, topic)
    shortlists = [Shortlist(source, wanted, fitted.shortlist) for source in sources.values()]
    found, least = {}, _LEAST_PROBABILITY if examples.has_values else _LEAST_BY_NAMES
    for (number, source), own in zip(sources.items(), assign_all(shortlists, fitted), strict=True):
        if own.pairs:
            found[number] = _matching(source, own, examples)
        if own.probability < least:
            refused[number] = _refusal(source, examples)
    return Matches(found, refused, notes)


def _encoder(report: Callable[[str], None]) -> tuple[Encoder | None, tuple[str, ...]]:
    try:
        return Encoder(report), ()
    except EncoderError as error:
        return None, (f"Columns were matched without the sentence encoder, which is less exact: {error}.",)


def _known(examples: Examples, taught: Sequence[tuple[Page, Sequence[Record]]]) -> Known:
    """The examples' own values stand in for a column that no source has given."""
    read = [read_columns(page, records, examples.columns) for page, records in taught]
    given = {column for _, columns in read for column in columns.tolist()}
    typed = {
        column: [value for value in values if value]
        for column, values in enumerate(zip(*examples.rows, strict=True))
        if column not in given and any(values)
    }
    read.append((Profiles.of_values(list(typed.values())), np.array(list(typed), np.int64)))
    return Known.join([Known(profiles, columns, np.ones(len(columns))) for profiles, columns in read])


def _matching(source: Source, assignment: Assignment, examples: Examples) -> Matching:
    shown, shortlist = assignment.surest_records(), assignment.scores.shortlist
    slots = slot_columns(source, assignment.chosen)
    columns = {}
    for column, (name, typed) in enumerate(
        zip(examples.columns, zip(*examples.rows, strict=True), strict=True)
    ):
        values = quote_values(source.page, assignment.spans[column, shown], typed)
        own = np.flatnonzero((shortlist.lists == assignment.chosen) & (shortlist.columns == column))
        ranked = shortlist.parts[own[np.argsort(-assignment.scores.odds[own], kind="stable")]]
        likely, others = (
            [quote_values(source.page, source.spans[part, shown], typed) for part in parts]
            for parts in (ranked, slots)
        )
        likely = [each for each in dict.fromkeys(likely) if each != values][:_LIKELY_ALTERNATIVES]
        offered = [each for each in dict.fromkeys(likely + others) if any(each) and each != values]
        confidence = min(assignment.confidence(column), 1 if any(typed) else _MOST_BY_NAME)
        columns[name] = MatchedColumn(confidence, values, tuple(offered[:_MAX_ALTERNATIVES]))
    records = (source.lists[assignment.chosen].records[source.samples[assignment.chosen][n]] for n in shown)
    return Matching(assignment.probability, tuple(lay_out(source.page, own).text for own in records), columns)


def _refusal(source: Source, examples: Examples) -> str:
    text = lay_out(source.page, source.lists[0].records[0]).text
    start = text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"
    cause = f"{_UNTAUGHT}, and none" if examples.has_values else "No list on the page"
    return f"{cause} seems to have your columns. Its main list starts with “{start}”."
