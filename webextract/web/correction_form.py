"""What the pages send to make a correction."""

import re
from itertools import zip_longest
from typing import Any

from django import forms
from django.http import QueryDict

from extraction.errors import InputError
from webextract.projects import corrections
from webextract.projects.evidence import fields_of
from webextract.projects.models import Correction, Project, Record, Row, Run, RunSource
from webextract.web.forms import IdsField

_SPAN = re.compile(r"(\d{1,18}):(\d{1,9}):(\d{1,9})")
_STALE = "This table has been replaced by newer ones. Load the page again."


def _id() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)


class CorrectionForm(forms.Form):
    """`span` may come many times, as “column id:start:end”, and `cell-ID` once for each taught row.

    The acts `confine` and `spread` make no correction. They say whether those with these `ids` teach.
    """

    act = forms.CharField()
    row = _id()
    other = _id()
    record = _id()
    source = _id()
    column = _id()
    ids = IdsField(required=False)
    value = forms.CharField(required=False, strip=False)
    tab = forms.CharField(required=False, max_length=40)

    def __init__(self, project: Project, data: QueryDict) -> None:
        super().__init__(data)
        self.project, self.sent = project, data
        self.spans = {
            int(match[1]): (int(match[2]), int(match[3]))
            for text in data.getlist("span")
            if (match := _SPAN.fullmatch(text))
        }

    def correction(self) -> tuple[Correction, Run]:
        """With the run whose result the user was looking at. Raises InputError."""
        data = self._valid_data()
        if data["record"] is not None:
            records = Record.objects.filter(source__run__project=self.project)
            if not (record := records.filter(pk=data["record"]).first()):
                raise InputError(_STALE)
            return self._of_record(data["act"], record), record.source.run
        if data["source"] is not None:
            if not (source := RunSource.objects.filter(run__project=self.project, pk=data["source"]).first()):
                raise InputError(_STALE)
            return self._of_source(data["act"], source), source.run
        row = self._row(data["row"])
        return self._of_row(data["act"], row), row.run

    def named_corrections(self) -> list[Correction]:
        """Raises InputError."""
        if not (found := list(self.project.corrections.filter(pk__in=self._valid_data()["ids"]))):
            raise InputError("That correction has been undone.")
        return found

    def _valid_data(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InputError("That correction cannot be read. Load the page again.")
        return self.cleaned_data

    def _of_source(self, act: str, source: RunSource) -> Correction:
        data = self.cleaned_data
        match act:
            case "format":
                return corrections.choose_format(source, data["column"], data["value"])
            case "include" | "exclude":
                return corrections.choose_region(source, data["value"], included=act == "include")
            case "teach":
                ids = [column["id"] for column in source.run.text_columns]
                lines = zip_longest(*(self.sent.getlist(f"cell-{pk}") for pk in ids), fillvalue="")
                # Even a form with no cells must not say that the page lists something else.
                return corrections.teach(
                    source, [dict(zip(ids, line, strict=True)) for line in lines] or [{}]
                )
            case "unwanted":
                return corrections.teach(source, [])
        raise InputError("That cannot be done to a source.")

    def _of_record(self, act: str, record: Record) -> Correction:
        fields = fields_of(record, record.source.run)
        read = {field.column_id: (field.start, field.end) for field in fields if not field.place}
        changed = {column_id: span for column_id, span in self.spans.items() if span != read.get(column_id)}
        match act:
            case "reread" if changed:
                return corrections.reread(record, changed)
            case "reread":
                raise InputError("Nothing has changed yet. Select the right text, then choose its column.")
            case "answer" if changed:
                literal = {field.column_id for field in fields if field.is_literal}
                marked = {column_id: span for column_id, span in self.spans.items() if column_id in literal}
                return corrections.reread(record, marked | changed)
            case "answer":
                return corrections.accept(record)
            case "address":
                return corrections.choose_address(
                    record, self.cleaned_data["column"], self.cleaned_data["value"]
                )
            case "reject":
                return corrections.reject([record])
            case "separate":
                return corrections.separate(record)
        raise InputError("That cannot be done to a record.")

    def _of_row(self, act: str, row: Row) -> Correction:
        match act:
            case "override":
                return corrections.override(row, self.cleaned_data["column"], self.cleaned_data["value"])
            case "keep":
                return corrections.keep_as_text(row, self.cleaned_data["column"])
            case "confirm":
                return corrections.confirm(row)
            case "promote":
                return corrections.promote(row)
            case "reject":
                return corrections.reject(list(row.records.order_by("source__position", "position")))
            case "join":
                return corrections.join(row, self._row(self.cleaned_data["other"]))
            case "apart":
                return corrections.keep_apart(row, self._row(self.cleaned_data["other"]))
        raise InputError("That cannot be done to a row.")

    def _row(self, row_id: int | None) -> Row:
        if not (row := Row.objects.filter(run__project=self.project, pk=row_id or 0).first()):
            raise InputError(_STALE)
        return row
