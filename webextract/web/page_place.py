"""The stored page, and the part of it, that an address of the Page tab names."""

from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlencode

from django.http import Http404, QueryDict

from extraction.pages.rebuilding import part_count, part_of, part_with
from extraction.types import Span
from webextract.projects.located import Located
from webextract.projects.models import Record, RunSource
from webextract.projects.placed_records import PlacedRecord, is_read_from_data, place_records
from webextract.projects.stored_page import StoredPage


@dataclass(frozen=True)
class PagePlace:
    """Reading the page raises SourceError."""

    source: RunSource
    stored: StoredPage
    asked_part: int | None = None
    record: Record | None = None
    column_id: int = 0
    located: Located | None = None

    @classmethod
    def of(cls, source: RunSource, query: QueryDict) -> "PagePlace":
        def text(name: str) -> str:
            return query.get(name, "").replace("\0", "")

        def number(name: str) -> int | None:
            return int(text(name)) if text(name).isdecimal() and len(text(name)) < 12 else None

        record = source.records.filter(digest=text("record")[:16]).first() if text("record") else None
        located = Located.of(record, text("column")) if record else None
        sheet = record.page if record else max((number("page") or 1) - 1, 0)
        stored = located.stored if located else StoredPage.of(source, sheet, text("item"))
        if stored and not located:
            if not text("item") and (members := stored.page.members):
                stored = StoredPage.of(source, 0, members[0]) or stored
            is_data = number("data") if text("data") else is_read_from_data(source, stored)
            stored = replace(stored, is_data=bool(is_data) and any(stored.page.data))
        if not stored:
            raise Http404
        start = number("start")
        part = number("part") or (None if start is None else part_with(stored.page, start) + 1)
        return cls(source, stored, part, record, number("column") or 0, located)

    @cached_property
    def records(self) -> list[PlacedRecord]:
        return place_records(self.source, self.stored)

    @cached_property
    def part_number(self) -> int:
        """From 1. Unless one is asked for, the part with the record, or with the first one."""
        if self.asked_part:
            return min(self.asked_part, self.part_count)
        if self.part_count == 1:
            return 1
        wanted = (
            p for p in self.records if (p.record == self.record if self.record else not p.record.rejection)
        )
        return next((part_with(self.stored.page, each.own_span.start) + 1 for each in wanted), 1)

    @property
    def part_count(self) -> int:
        return part_count(self.stored.page)

    @cached_property
    def part(self) -> Span:
        return part_of(self.stored.page, self.part_number - 1)

    def query(self, **changes: object) -> str:
        """Names this page whatever the run, and its first record's part unless one is given."""
        own = {
            "source": self.source.position,
            "page": (self.stored.number or 0) + 1,
            "item": self.stored.name if self.stored.number is None else "",
            "data": int(self.stored.is_data),
        }
        return urlencode({name: value for name, value in (own | changes).items() if value != ""})

    @cached_property
    def neighbours(self) -> tuple[str, str, str]:
        """The queries of what comes before and after, if anything does, and what this is called."""
        members = self._members
        if members:
            at = members.index(self.stored.name)
            queries = [self.query(item=name, data="") for name in members[max(at - 1, 0) : at + 2]]
            count = len(members)
        elif self.stored.number is not None:
            at, count = self.stored.number, self.source.page_count
            queries = [self.query(page=n + 1) for n in range(max(at - 1, 0), min(at + 2, count))]
        else:
            at, count, queries = 0, 1, []
        part, parts = self.part_number, self.part_count
        before = self.query(part=part - 1) if part > 1 else queries[0] if at else ""
        after = (
            self.query(part=part + 1) if part < parts else f"{queries[-1]}&part=1" if at + 1 < count else ""
        )
        names = [f"page {at + 1:,} of {count:,}"] * (count > 1) + [f"part {part} of {parts}"] * (parts > 1)
        return before, after, ", ".join(names).capitalize()

    @property
    def _members(self) -> tuple[str, ...]:
        """Of the set of pages that this one is in."""
        own = StoredPage.of(self.source, 0) if self.stored.number is None else None
        return own.page.members if own and self.stored.name in own.page.members else ()
