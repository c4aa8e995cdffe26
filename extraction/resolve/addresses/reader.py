"""Fills the address columns of each source's records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from extraction.corrections import Correction, Reread
from extraction.pages import Page
from extraction.resolve.addresses.columns import AddressColumn, is_address, plain_address
from extraction.resolve.addresses.patterns import Pattern, carried_pattern, own_pattern
from extraction.resolve.addresses.places import Place, places_of
from extraction.types import Reading, Record, SourceResult, Span

_LEAST_SHARED = 2
_MAX_EXAMPLES = 20

Patterns = dict[str, Pattern]
"""One source's, by column."""


class AddressReader:
    """Sources are known by their position among the user's."""

    def __init__(
        self,
        columns: Sequence[AddressColumn],
        sources: Mapping[int, tuple[Page, SourceResult]],
        corrections: Sequence[Correction],
    ) -> None:
        self.columns = columns
        self.results = {number: result for number, (_, result) in sources.items()}
        self.places = {number: places_of(*source) for number, source in sources.items()} if columns else {}
        names = {column.name for column in columns}
        self.rereads = {
            n: c for n, c in enumerate(corrections) if isinstance(c, Reread) and c.column in names
        }
        self.said = {(c.record, c.column): c.value.strip() for c in self.rereads.values()}
        self.taught = {(c.record, c.column): c.value.strip() for c in self.rereads.values() if c.teaches}

    def learn(self) -> dict[int, Patterns]:
        patterns: dict[int, Patterns] = {number: {} for number in self.results}
        for column in self.columns:
            for number, pattern in ({} if column.link_of else self._learn(column)).items():
                patterns[number][column.name] = pattern
        return patterns

    def _learn(self, column: AddressColumn) -> dict[int, Pattern]:
        """From examples and corrections; then from addresses that sources share; then by likeness."""
        found = {n: pattern for n in self.places if (pattern := self._from_examples(column, n))}
        known = {
            plain_address(chosen[0].address)
            for number, pattern in found.items()
            for places in self.places[number]
            if (chosen := pattern.choose(places))
        }
        taught = list(found.values())
        for number, records in self.places.items() if taught else ():
            shown = [(p, own) for own in records for p in own if plain_address(p.address) in known]
            if number not in found and len({place.address for place, _ in shown}) >= _LEAST_SHARED:
                found[number] = own_pattern(shown, records)
            elif number not in found and (carried := carried_pattern(taught, records)):
                found[number] = carried
        return found

    def _from_examples(self, column: AddressColumn, number: int) -> Pattern | None:
        shown, said, prefix = [], [], ""
        typed = defaultdict(list)  # by their ends, which every spelling of an address shares
        for value in column.examples[:_MAX_EXAMPLES]:
            typed[plain_address(value)[-4:]].append(value)
        for record, places in zip(self.results[number].records, self.places[number], strict=True):
            answer = self.taught.get((record.ref, column.name))
            said += [(place, places) for place in places if place.address == answer][:1]
            pairs = [
                (place, value)
                for place in places
                if answer is None and place.is_image == (column.kind == "image")
                for value in typed.get(plain_address(place.address)[-4:], ())
                if is_address(value, place.address)
            ]
            # A picture and a title often lead to the same page; more records have the title.
            for place, value in sorted(pairs, key=lambda pair: pair[0].span.start == pair[0].span.end)[:1]:
                shown.append((place, places))
                if "//" in value and "//" not in place.address and value.endswith(place.address.lstrip("./")):
                    prefix = value.removesuffix(place.address.lstrip("./"))
        if not shown and not said:
            return None
        return replace(own_pattern(shown + said, self.places[number]), prefix=prefix)

    def read(self, patterns: Mapping[int, Patterns]) -> dict[int, SourceResult]:
        return {
            number: replace(
                result,
                records=tuple(
                    replace(
                        record,
                        cells=record.cells | dict(self._cells(record, places, patterns[number])),
                        addresses=tuple(
                            dict.fromkeys(place.address for place in places if not place.variant)
                        ),
                    )
                    for record, places in zip(result.records, self.places[number], strict=True)
                ),
            )
            for number, result in self.results.items()
            if self.columns
        }

    def _cells(
        self, record: Record, places: Sequence[Place], patterns: Patterns
    ) -> Iterator[tuple[str, Reading]]:
        for column in self.columns:
            answer, pattern = self.said.get((record.ref, column.name)), patterns.get(column.name)
            said = next((place for place in places if place.address == answer), None)
            if said or answer == "":
                chosen = said and (said, 1.0)
            elif column.link_of:
                chosen = _link_on(record.cells.get(column.link_of), places)
            else:
                chosen = pattern.choose(places) if pattern else None
            if chosen:
                place, confidence = chosen
                yield column.name, Reading(_completed(place.address, pattern), confidence, place.span)

    def lost(self) -> list[int]:
        """The positions of the corrections that name an address which their record no longer has."""
        offered = {
            record.ref: {"", *(place.address for place in places)}
            for number, own in self.places.items()
            for record, places in zip(self.results[number].records, own, strict=True)
        }
        return [n for n, c in self.rereads.items() if c.value.strip() not in offered.get(c.record, ())]


def _link_on(value: Reading | None, places: Sequence[Place]) -> tuple[Place, float] | None:
    def shared(span: Span) -> int:
        return min(span.end, value.span.end) - max(span.start, value.span.start) if value else 0

    best = max((p for p in places if not p.is_image), key=lambda place: shared(place.span), default=None)
    return (best, value.confidence) if value and best and shared(best.span) > 0 else None


def _completed(address: str, pattern: Pattern | None) -> str:
    is_relative = "//" not in address and ":" not in address.partition("/")[0]
    return pattern.prefix + address.lstrip("./") if pattern and pattern.prefix and is_relative else address
