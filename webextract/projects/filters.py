"""Which rows of a table are wanted, and in what order. The page, the exports and the API share it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Collate
from django.utils.datastructures import MultiValueDict

from extraction.limits import MAX_COLUMNS
from extraction.values.order import search_form
from webextract.projects.fields import storable
from webextract.projects.models import Cell, Row, Run
from webextract.projects.ranges import Range, by_code_point

MAX_SEARCH_WORDS = 12

FLAGS = {
    "disputed": Q(is_disputed=True),
    "empty": Q(has_empty=True),
    "unparsed": Q(has_unparsed=True),
    "edited": Q(is_edited=True),
    "confirmed": Q(is_confirmed=True),
    "changed": ~Q(change=""),
}
_ROW_ORDERS = {"position": "position", "confidence": "confidence", "sources": "source_count"}


@dataclass(frozen=True)
class TableFilter:
    """Each field is the query parameter of its name, and a row must meet them all."""

    q: str = ""
    """Words that the row's values hold, whatever their case and accents."""
    at_least: int = 0
    """The row's weakest value has at least this confidence, in per cent."""
    below: int | None = None
    """One of the row's values or blanks has less than this confidence, in per cent."""
    source: int | None = None
    """The position, from 0, of a source that lists the row."""
    only: tuple[int, ...] = ()
    """The positions of exactly the sources that list the row, with commas between them."""
    range: tuple[Range, ...] = ()
    """The parameter may come several times."""
    disputed: bool = False
    empty: bool = False
    unparsed: bool = False
    edited: bool = False
    confirmed: bool = False
    changed: bool = False
    sort: str = ""
    """A column's id, `position`, `confidence` or `sources`; with `-` before it, descending."""

    @classmethod
    def from_query(cls, query: Mapping[str, object]) -> "TableFilter":
        """A value that makes no sense is ignored, as an old link should still show a table."""

        def text(name: str) -> str:
            value = query.get(name)
            return "" if value is None else str(value).strip()

        flags = {name: text(name).lower() in ("1", "true", "on") for name in FLAGS}
        ranges = query.getlist("range") if isinstance(query, MultiValueDict) else query.get("range")
        return cls(
            q=storable(text("q")),
            at_least=_number(text("at_least")) or 0,
            below=_number(text("below")),
            source=_number(text("source")),
            only=tuple(sorted({n for part in text("only").split(",") if (n := _number(part)) is not None})),
            range=tuple(filter(None, map(Range.read, ranges[:MAX_COLUMNS])))
            if isinstance(ranges, list)
            else (),
            sort=text("sort"),
            **flags,
        )

    def as_query(self) -> list[tuple[str, str]]:
        """The parameters that differ from their defaults."""
        texts = {
            "q": self.q,
            "at_least": self.at_least or None,
            "below": self.below,
            "source": self.source,
            "only": ",".join(map(str, self.only)),
            **{name: 1 for name in FLAGS if getattr(self, name)},
            "sort": self.sort,
        }
        given = [*texts.items(), *(("range", each) for each in self.range)]
        return [(name, str(value)) for name, value in given if value not in ("", None)]

    @property
    def hides_rows(self) -> bool:
        return any(name != "sort" for name, _ in self.as_query())


def filtered_rows(run: Run, wanted: TableFilter) -> QuerySet[Row]:
    rows = run.rows.filter(*(condition for name, condition in FLAGS.items() if getattr(wanted, name)))
    for word in search_form(wanted.q).split()[:MAX_SEARCH_WORDS]:
        rows = rows.filter(search_text__contains=word[:200])
    if wanted.at_least:
        rows = rows.filter(confidence__gte=wanted.at_least / 100)
    if wanted.below is not None:
        rows = rows.filter(Q(confidence__lt=wanted.below / 100) | Q(blank_confidence__lt=wanted.below / 100))
    if wanted.source is not None:
        rows = rows.filter(source_set__contains=f",{wanted.source},")
    if wanted.only:
        rows = rows.filter(source_set=f",{','.join(map(str, wanted.only))},")
    for each in wanted.range:
        if (cells := each.cells(run)) is not None:
            rows = rows.filter(Exists(cells.filter(row=OuterRef("pk"))))
    return _sorted(rows, run, wanted.sort)


def _sorted(rows: QuerySet[Row], run: Run, sort: str) -> QuerySet[Row]:
    name = sort.removeprefix("-")
    keys: list[F | Collate]
    if name in _ROW_ORDERS:
        keys = [F(_ROW_ORDERS[name])]
    elif name in [str(column["id"]) for column in run.columns]:
        cells = Cell.objects.filter(row=OuterRef("pk"), column_id=int(name)).exclude(value="")
        # What doesn't parse has the highest keys, but belongs after the values in either direction.
        is_reversed = name != sort and int(name) in run.parsed_column_ids
        tiers = [cells.exclude(typed=""), cells] if is_reversed else [cells]
        keys = [by_code_point(Subquery(tier.values("sort_key"))) for tier in tiers]
    else:
        return rows
    orders = (key.asc(nulls_last=True) if name == sort else key.desc(nulls_last=True) for key in keys)
    return rows.order_by(*orders, "position")


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 6 else None
