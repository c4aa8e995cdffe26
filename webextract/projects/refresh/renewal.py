"""Renews examples that a site has left behind, as when its prices change or its rows roll on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz import fuzz, process, utils

from extraction.limits import MAX_CELL_LENGTH, MAX_EXAMPLES
from extraction.pages import Page
from extraction.records.struck import nearest_to, numbers_like, struck_spans
from extraction.values.compare import Likeness, likeness, may_be_same
from extraction.values.parse import meanings
from webextract.projects.refresh.following import ReadRecord, SourceHistory
from webextract.projects.refresh.renewed import Cells, Renewal

_STAND_INS = 3
"""For a source. So many teach its layout, and each further one might be misread."""
_LEAST_ALIKE = 60
"""Of 100. The engine has found the example there, so this only guards against its record being rejected."""


class ExampleRecords:
    """Which records of one source held the examples, and what they say now."""

    def __init__(self, history: SourceHistory, examples: Sequence[Renewal]) -> None:
        self.history, self._examples = history, examples
        present = [n for n, each in enumerate(examples) if each.now]
        found = {present[at] for at in history.old.examples_found if at < len(present)}

        @cache
        def texts(ids: tuple[int, ...]) -> list[str]:
            joined = (" ".join(record.values.get(id_, "") for id_ in ids) for record in history.before)
            return list(map(utils.default_process, joined))

        self.held: dict[int, ReadRecord] = {}
        """By the example's position."""
        for n, each in enumerate(examples):
            if (cells := _filled(each.now)) and (each.source or n in found):
                text = utils.default_process(" ".join(cells.values()))
                if best := process.extractOne(
                    text, texts(tuple(cells)), scorer=fuzz.ratio, score_cutoff=_LEAST_ALIKE
                ):
                    self.held[n] = history.before[best[2]]

    @property
    def is_outdated(self) -> bool:
        """Whether a record that held an example has changed or gone, or a typed one is back."""
        if not self.history.has_changed:
            return False
        by_digest = {record.digest: record for record in self.history.now}
        return any(map(self.brings_back, self._examples)) or not all(
            (now := by_digest.get(was.digest))
            and all(now.still_says(was, id_) for id_ in _filled(self._examples[n].now))
            for n, was in self.held.items()
        )

    def brings_back(self, example: Renewal) -> bool:
        if example.is_further or (example.now and not example.is_stand_in):
            return False
        typed, known = _filled(example.typed), {record.digest for record in self.history.before}
        return any(typed.items() <= r.values.items() and r.digest not in known for r in self.history.now)

    @property
    def are_all_reworded(self) -> bool:
        """As when the examples' own products are on sale. They then no longer show how the rest look."""
        pairs = ((was, self.history.successors.get(was)) for was in self.held.values())
        return bool(self.held) and all(now and not now.is_worded_as(was) for was, now in pairs)

    def present_cells(self, n: int) -> Cells | None:
        """The example as its record now has it. None if that has gone, or a value of it can't be read."""
        was, example = self.held[n], self._examples[n]
        cells, now = dict(example.now or {}), self.history.successors.get(was)
        if now is None:
            return None
        typed = {} if example.is_stand_in else _filled(example.typed)
        for id_, text in _filled(cells).items():
            # Where the source had another value all along, the example came from elsewhere.
            if _is_same(text, was.values.get(id_, "")) and not now.still_says(was, id_):
                if not (value := self._value(now, id_, was) or self._if_shown(now, typed.get(id_, text))):
                    return None
                # The user's own spelling stays while it is true.
                spellings = (typed.get(id_, text), text)
                cells[str(id_)] = next((each for each in spellings if _is_same(each, value)), value)
        return cells

    def stand_ins(self, n: int, unwanted: Collection[str], *, must_be_as_before: bool) -> Iterator[Cells]:
        """Rows that show what the example did. First come those that the user has seen in the table."""
        was, history, cells = self.held[n], self.history, self._examples[n].now or {}
        earlier = {now: old for old, now in history.successors.items()}
        taken = {history.successors.get(record) for record in self.held.values()}

        def rank(record: ReadRecord) -> tuple[bool, bool, float]:
            if not (old := earlier.get(record)):
                return True, True, -record.confidence
            return not record.is_worded_as(old), old.values != record.values, -record.confidence

        for record in sorted(history.now, key=rank):
            if must_be_as_before and rank(record)[0]:
                return
            if record not in taken and earlier.get(record, record).digest not in unwanted:
                values = {id_: self._value(record, id_, was) for id_ in _filled(cells) if id_ in was.values}
                if values and all(values.values()):
                    yield {id_: values.get(int(id_), "") for id_ in cells}

    def _if_shown(self, record: ReadRecord, number: str) -> str:
        """When a sale ends, the price that was typed is often back."""
        page = self.history.page
        shown = (page.quote(own) for span in record.spans for own in numbers_like(page, number, span))
        return number if number in shown else ""

    def _value(self, record: ReadRecord, id_: int, was: ReadRecord) -> str:
        """What takes the place of a value of `was`. Empty in doubt, since a misread example would spread."""
        page, place, old = self.history.page, record.places.get(id_), was.values[id_]
        value = record.values.get(id_, "")[:MAX_CELL_LENGTH]
        # An outdated example still matches the price that a sale has struck out.
        struck = next(struck_spans(page, place), None) if place else None
        if value and not struck and (meanings(value) or not meanings(old)):
            return value
        if not isinstance(old_page := self.history.old_page, Page):
            return ""
        if any(struck_spans(old_page, was.places[id_])):
            return value if struck else ""
        olds, news = (
            [number for span in own.spans for number in numbers_like(own_page, old, span)]
            for own_page, own in ((old_page, was), (page, record))
        )
        if struck and news:
            return page.quote(nearest_to(struck, news))
        is_in_place = len(olds) == len(news) and was.places[id_] in olds
        return page.quote(news[olds.index(was.places[id_])]) if is_in_place else ""


def renew(
    examples: Sequence[Renewal], histories: Sequence[SourceHistory], corrected: Collection[str]
) -> list[Renewal]:
    """Each example follows its record. Where it can't, a record that was never `corrected` stands in."""
    sources = [ExampleRecords(history, examples) for history in histories]
    renewed, lost, gone = list(examples), set[int](), set[int]()
    for n, example in enumerate(examples):
        holding = [source for source in sources if n in source.held]
        versions = [s.present_cells(n) for s in holding if s.held[n] in s.history.successors]
        if any(source.brings_back(example) for source in sources):
            renewed[n] = replace(example, now=example.typed, is_stand_in=False)
        elif versions and versions[0] and all(each == versions[0] for each in versions):
            renewed[n] = replace(example, now=versions[0])
        elif holding:
            (lost if versions else gone).add(n)
    for source in sources:
        missing = [n for n, was in source.held.items() if n in lost or was not in source.history.successors]
        is_topped_up = not missing and source.are_all_reworded
        for n in (list(source.held) if is_topped_up else missing)[-_STAND_INS:]:
            candidates = source.stand_ins(n, corrected, must_be_as_before=is_topped_up)
            present = [each.now for each in renewed]
            if not (cells := next((each for each in candidates if each not in present), None)):
                continue
            if n in lost | gone or (is_topped_up and examples[n].is_further):
                renewed[n] = replace(examples[n], now=cells, is_stand_in=True)
                lost, gone = lost - {n}, gone - {n}
            elif len(renewed) < MAX_EXAMPLES:
                renewed.append(replace(examples[n], now=cells, is_stand_in=True, is_further=True))
    for n in sorted(gone):
        if sum(bool(each.now) for each in renewed) > 1:
            renewed[n] = replace(examples[n], now=None)
    return renewed


def _filled(cells: Cells | None) -> dict[int, str]:
    return {int(id_): text for id_, text in (cells or {}).items() if text}


def _is_same(typed: str, value: str) -> bool:
    return bool(value) and (likeness(typed, value) == Likeness.SAME or may_be_same(typed, value))
