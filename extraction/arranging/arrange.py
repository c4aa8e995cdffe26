"""Decides for each source where its records are, and makes one page of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from extraction.arranging import data, linked
from extraction.arranging.items import Pages, condense
from extraction.arranging.recognising import taught_items, templates, untaught_items
from extraction.arranging.shown import records_like, shown_list, shows
from extraction.errors import SourceError
from extraction.loading.joining import concatenate
from extraction.loading.reading import NO_LIST, SAVED_SHELL, has_list
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.model import Copy
from extraction.records.candidates import candidate_lists, length_hint
from extraction.types import Examples, FailedSource, Sheet

OpenPages = Callable[[int, Sequence[str]], Pages]
"""Gives the pages with these addresses or file names, which belong to the source at this position."""

_MAX_EXAMPLES = 12


class Offer(NamedTuple):
    """Reading so many linked pages would fill these columns of a source."""

    columns: list[str]
    addresses: list[str]


def arrange(
    pages: Sequence[Page | FailedSource],
    open_pages: OpenPages,
    examples: Examples | None = None,
    *,
    details: bool = False,
    saved: Sequence[Layout] | None = None,
) -> list[Page | FailedSource]:
    """A page for each source. A saved model gives its layouts in place of examples."""
    arranger = _Arranger(pages, open_pages, examples if examples and examples.has_values else None, saved)
    arranger.each(arranger.open_set)
    arranger.each(arranger.open_untaught_set)
    arranger.group_items()
    arranger.each(arranger.read_data)
    if details:
        arranger.each(arranger.follow_links)
    arranger.each(arranger.read_as_others)
    arranger.each(arranger.require_list)
    return arranger.pages


def offers(
    pages: Sequence[Page | FailedSource], open_pages: OpenPages, examples: Examples
) -> Iterator[Offer]:
    """For arranged pages. Links are tried only for a column whose values no source has."""
    readable = {number: page for number, page in enumerate(pages) if isinstance(page, Page)}
    rows = _rows_of(examples)
    columns = ([value for value in values if value] for values in zip(*rows, strict=True))
    if all(2 * sum(any(shows(p, v) for p in readable.values()) for v in own) >= len(own) for own in columns):
        return
    for number, page in readable.items():
        if not page.layout and (shown := shown_list(page, rows)) and shown.lacking:
            lead = linked.find_lead(page, shown, partial(open_pages, number))
            if isinstance(lead, linked.Lead):
                names = [examples.columns[column] for column in lead.columns]
                yield Offer(names, list(dict.fromkeys(filter(None, lead.addresses))))


class _Arranger:
    def __init__(
        self,
        pages: Sequence[Page | FailedSource],
        open_pages: OpenPages,
        examples: Examples | None,
        saved: Sequence[Layout] | None,
    ) -> None:
        self.pages, self._open, self._examples = list(pages), open_pages, examples
        self._rows = _rows_of(examples) if examples else []
        self._known, self._is_saved = list(saved or ()), saved is not None
        self._sets: set[int] = set()

    def each(self, step: Callable[[int, Page], Page | None]) -> None:
        """For the sources that no step has settled. What one learns may serve the later steps."""
        for number, page in enumerate(self.pages):
            if isinstance(page, Page) and not page.layout:
                try:
                    self.pages[number] = page = step(number, page) or page
                except SourceError as error:
                    self.pages[number] = FailedSource(page.name, str(error))
                if page.layout and page.layout not in self._known:
                    self._known.append(page.layout)

    def open_set(self, number: int, page: Page) -> Page | None:
        if not page.members:
            return None
        # Addresses may be the very things that are wanted.
        if self._rows and all(value in page.text for row in self._rows for value in row):
            return replace(page, members=(), note="")
        self._sets.add(number)
        lesson = taught_items(members := self._open(number, page.members), self._examples)
        return _of_set(page, members, lesson.layout) if lesson.holds_examples else None

    def open_untaught_set(self, number: int, page: Page) -> Page | None:
        if not page.members:
            return None
        members = self._open(number, page.members)
        return _of_set(page, members, untaught_items(members, self._known, may_guess=not self._is_saved))

    def group_items(self) -> None:
        pages = (
            (n, page) for n, page in enumerate(self.pages) if isinstance(page, Page) and n not in self._sets
        )
        single = {number: page for number, page in pages if len(page.sheets) == 1}
        groups = templates(single) if len(single) > 1 or self._known else []
        lessons = [(taught_items(_by_name(single, numbers), self._examples), numbers) for numbers in groups]
        laid_out = [(lesson.layout, numbers) for lesson, numbers in lessons if lesson.layout]
        # What the examples teach on some pages may fit others, whose markup differs a little.
        for numbers in (numbers for lesson, numbers in lessons if not lesson.holds_examples):
            known = [*self._known, *(layout for layout, _ in laid_out)]
            layout = untaught_items(_by_name(single, numbers), known, may_guess=not self._is_saved)
            if earlier := next((own for other, own in laid_out if other == layout), None):
                earlier += numbers
            elif layout:
                laid_out.append((layout, numbers))
        for layout, numbers in laid_out:
            if joined := condense("", _by_name(single, sorted(numbers)), layout):
                self._share(numbers, single, joined)

    def _share(self, numbers: Sequence[int], single: dict[int, Page], joined: Page) -> None:
        """A page without the fields stays a source of its own if it lists the examples."""
        names = sorted(sheet.url for sheet in joined.sheets)
        group = names[0] + f" and {len(names) - 1} more" * (len(names) > 1)
        failures = {failure.name: failure for failure in joined.failed_pages}
        for number in numbers:
            page = single[number]
            if page.name not in failures:
                self.pages[number] = replace(joined, name=page.name, group=group, failed_pages=())
            elif not (self._is_saved or shown_list(page, self._rows)):
                self.pages[number] = failures[page.name]

    def read_data(self, _: int, page: Page) -> Page | None:
        return data.taught_by_data(page, self._rows) if any(page.data) else None

    def follow_links(self, number: int, page: Page) -> Page | None:
        shown, open_pages = shown_list(page, self._rows), partial(self._open, number)
        if not shown or not shown.lacking or not self._examples:
            return None
        lead = linked.find_lead(page, shown, open_pages)
        if isinstance(lead, str):
            return replace(page, note=f"{page.note} No linked page was read. {lead}".strip())
        layout = linked.taught_layout(page, shown, lead, self._examples.columns, open_pages)
        return linked.with_linked_fields(page, shown.records, layout, open_pages)

    def read_as_others(self, number: int, page: Page) -> Page | None:
        """For a page that holds no example, such as the next one of a list that was given by itself."""
        known = [layout for layout in self._known if layout.kind != "items"]
        if not known or (self._rows and shown_list(page, self._rows)):
            return None
        for layout in sorted(known, key=lambda layout: layout.kind == "data"):
            if layout.kind == "linked" and (records := records_like(page, layout)):
                return linked.with_linked_fields(page, records, layout, partial(self._open, number))
            if layout.kind != "linked" and (read := data.read_as(page, layout)):
                return read
        return None

    def require_list(self, _: int, page: Page) -> Page | None:
        if has_list(page):
            return None
        if not (read := data.untaught_data(page)):
            raise SourceError(
                page.note or (SAVED_SHELL if page.may_be_shell else NO_LIST + length_hint(page))
            )
        return read


def _by_name(pages: dict[int, Page], numbers: Sequence[int]) -> Pages:
    return {pages[number].name: pages[number] for number in numbers}


def _rows_of(examples: Examples) -> list[tuple[str, ...]]:
    return sorted(tuple(map(str.strip, row)) for row in examples.rows)[:_MAX_EXAMPLES]


def _of_set(page: Page, members: Pages, layout: Layout | None) -> Page:
    read = (condense(page.name, members, layout) if layout else None) or _joined(page.name, members)
    return replace(read, note=f"{page.note} {read.note}".strip())


def _joined(name: str, members: Pages) -> Page:
    """A set of pages that list records."""
    pages, failures, words = [], [], 0
    for own, page in members.items():
        if isinstance(page, FailedSource):
            failures.append(page)
        elif (words := words + len(page.tokens)) > MAX_TOKENS:
            raise SourceError(
                f"The pages have more than {MAX_TOKENS:,} words together, which is the limit for lists. "
                "If each page is about one thing, give examples from these pages."
            )
        else:
            whole = Copy(0, len(page.text), own, 0)
            pages.append(replace(page, sheets=(Sheet(own, 0),), copies=(whole,), next_url="", goes_on=False))
    if not pages:
        raise SourceError(f"None of its pages could be read. {failures[0].name}: {failures[0].error}")
    joined = concatenate(name, pages)
    return replace(joined, lists=candidate_lists(joined), failed_pages=tuple(failures))
