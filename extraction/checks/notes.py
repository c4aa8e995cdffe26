"""What to tell the user about examples that were found on no page, and rules that could not be met."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from extraction.pages import Page
from extraction.records.candidates import MAX_RECORD_TOKENS
from extraction.records.listing import Listing
from extraction.resolve.sections import regions_named
from extraction.rules import Rule
from extraction.types import Examples, Extraction, SourceResult

_QUOTED = 120


def example_notes(
    examples: Examples, pages: Sequence[Page], sources: Sequence[SourceResult]
) -> tuple[str, ...]:
    found = {number for source in sources for number in source.examples_found}
    missing = [n for n, row in enumerate(examples.rows) if n not in found and any(map(str.strip, row))]
    # A source that is read by rows of its own is not searched for the examples.
    missing = [n for n in missing if not _is_read(examples.columns, examples.rows[n], sources)]
    if not pages or not missing:
        return ()
    lines = [(page.name, page.text[line.start : line.end]) for page in pages for line in page.lines]
    texts = [utils.default_process(text[: 4 * _QUOTED]) for _, text in lines]
    notes = [] if found else ["None of the examples was found in a list. Type them as a page writes them."]
    for number in missing[:10]:
        typed = ", ".join(filter(None, map(str.strip, examples.rows[number])))
        nearest = process.extractOne(utils.default_process(typed), texts, scorer=fuzz.token_sort_ratio)
        name, text = lines[nearest[2] if nearest else 0]
        notes.append(
            f"Example {number + 1} (“{shorten(typed)}”) matches no record. "
            f"The nearest text is “{shorten(text)}”, on {name}."
        )
    if len(missing) > 10:
        notes.append(f"{len(missing) - 10} more examples match no record.")
    return tuple(notes)


def _is_read(columns: Sequence[str], row: Sequence[str], sources: Sequence[SourceResult]) -> bool:
    typed = {name: value for name, value in zip(columns, map(str.strip, row), strict=True) if value}
    return any(
        all(name in record.cells and record.cells[name].value == value for name, value in typed.items())
        for source in sources
        for record in source.records
    )


def matching_notes(sources: Sequence[SourceResult]) -> tuple[str, ...]:
    notes = []
    for source in sources:
        if source.origin == "matched" and source.records:
            columns = source.matching.columns if source.matching else {}
            lacking = ", ".join(f"“{name}”" for name, own in columns.items() if not any(own.values))
            is_helped = bool(source.matching and source.matching.by == "language model")
            notes.append(
                f"{source.name}: Matched, not taught: it holds no example, so its columns are a guess. "
                + "The language model was asked. " * is_helped
                + f"It seems to lack {lacking}. " * bool(lacking)
                + "Check its first rows."
            )
    return tuple(notes)


def rule_notes(rules: Sequence[Rule], sources: Sequence[SourceResult]) -> tuple[str, ...]:
    flags = Counter(record.flag for source in sources for record in source.records if record.flag)
    names = [(source.name, [sheet.url for sheet in source.sheets]) for source in sources]
    idle = (rule for rule in rules if not any(rule.holds_on(*own) for own in names))
    return (
        *(
            f"{count} record{'s are' if count > 1 else ' is'} flagged: {flag}"
            for flag, count in flags.most_common(5)
        ),
        *(
            f"The rule on line {rule.line} did nothing: "
            f"no source's name {'is' if rule.is_exact else 'has'} “{rule.source}”."
            for rule in idle
        ),
    )


def inclusion_notes(names: Sequence[str], table: Extraction) -> tuple[str, ...]:
    """Whoever includes a section that is read anyway probably wants no other."""
    read = {(source.name, each.name) for source in table.sources for each in source.regions if each.included}
    return tuple(
        f"“{name}” is read anyway. To read nothing else, exclude the other sections."
        for name in names
        if read and {(c.source, c.name) for c in regions_named(name, table.sources, included=True)} <= read
    )


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"


def length_notes(listings: Sequence[Listing]) -> tuple[str, ...]:
    """Of entries that stand as the records do, and were too long to be taken."""
    notes = []
    for listing in listings:
        page, firsts = listing.page, sorted(entry.bounds[0] for entry in listing.entries)
        places = {page.paths[page.lines[page.tokens.lines[first]].block] for first in firsts}
        count = sum(
            place in places and bisect_left(firsts, element.first) == bisect_left(firsts, element.last)
            for element, place in zip(page.elements, page.paths, strict=True)
            if element.last - element.first > MAX_RECORD_TOKENS
        )
        if count:
            notes.append(
                f"{page.name}: A record may have {MAX_RECORD_TOKENS} words at most. "
                f"Longer entries were left out: {count:,}."
            )
    return tuple(sorted(notes))
