"""The form that creates or edits a project."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import count
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.text import Truncator

from extraction.errors import InputError, SourceError
from extraction.fetch import snapshot_from_paste, snapshot_from_upload
from extraction.fetch.urls import normalize_url
from extraction.limits import MAX_PAGES, MAX_SOURCES, check_column_limits
from extraction.options import check_matching
from extraction.types import CLIQUE_KINDS, MAX_STRENGTH, METHODS, FailedSource, Snapshot
from webextract.projects.advanced import Advanced, advanced_of
from webextract.projects.dropping import dropped_by
from webextract.projects.editing import UNNAMED, Draft
from webextract.projects.models import MAX_NAME_LENGTH, Project, Run, Source
from webextract.projects.paging import FetchOptions
from webextract.web.dropping import drop_warning
from webextract.web.grid import Grid

ONE_SOURCE = "A ZIP file of pages, or a text file of addresses, counts as one."
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
_BETWEEN_URLS = re.compile(r"[\r\n]|[ \t](?=https?://)")


def read_addresses(text: str) -> list[str]:
    """As a person types or pastes them. Raises InputError."""
    lines = filter(None, map(str.strip, _BETWEEN_URLS.split(text)))
    urls = [f"https://{line}" if _BARE_HOST.match(line) else line for line in lines]
    for url in urls:
        try:
            normalize_url(url)
        except SourceError as error:
            raise InputError(f"“{Truncator(url).chars(80)}” cannot be used. {error}") from None
    return list(dict.fromkeys(urls))


class IdsField(forms.Field):
    """Ticked boxes. An id that no longer exists matches nothing, so it is no error."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> set[int]:
        return {forms.IntegerField(min_value=0, max_value=2**63 - 1).clean(text) for text in value or ()}


class ProjectForm(forms.Form):
    name = forms.CharField(label="Name", required=False, max_length=MAX_NAME_LENGTH)
    urls = forms.CharField(label="Web addresses", required=False)
    max_pages = forms.IntegerField(label="Pages", required=False, min_value=1, max_value=MAX_PAGES)
    always_render = forms.BooleanField(required=False)
    key = IdsField(required=False)
    remove = IdsField(required=False)
    refetch = forms.BooleanField(required=False)
    mark = forms.BooleanField(required=False)
    revision = forms.IntegerField(required=False)
    method = forms.ChoiceField(label="Method", required=False, choices=[(name, name) for name in METHODS])
    cliques = forms.ChoiceField(label="Cliques", required=False, choices=[(n, n) for n in CLIQUE_KINDS])
    strength = forms.FloatField(label="λ", required=False, min_value=0, max_value=MAX_STRENGTH)
    match_columns = forms.NullBooleanField()
    details = forms.NullBooleanField()

    def __init__(
        self,
        project: Project | None,
        data: QueryDict | None = None,
        files: MultiValueDict[str, UploadedFile] | None = None,
    ) -> None:
        sources = list(project.sources.all()) if project else []
        self.project = project
        self.drop_warning: dict[str, Any] = {}
        self.stored_sources = [source for source in sources if source.kind != Source.Kind.URL]
        self.stored_columns = list(project.columns.all()) if project else []
        self.uploads = files.getlist("uploads") if files else []
        self.pastes = [text for text in data.getlist("paste") if text.strip()] if data else []
        if data is not None:
            self.grid = Grid.of_form(data)
        else:
            self.grid = Grid.of_project(project) if project else Grid.blank()
        initial = {
            "name": project.name if project and project.name != UNNAMED else "",
            "urls": "\n".join(source.name for source in sources if source.kind == Source.Kind.URL),
            "key": [str(column.pk) for column in self.stored_columns if column.is_key],
        }
        super().__init__(data, initial=initial | advanced_of(project or Advanced()))

    @property
    def is_advanced(self) -> bool:
        """Whether a setting is not at its default, and so should be in sight."""
        folded = [(name, default) for name, default in Advanced() if not isinstance(default, bool)]
        return any(self[name].value() not in (default, None, "") for name, default in folded)

    @property
    def cause(self) -> Run.Cause:
        """Of the run that a valid form starts."""
        return (
            Run.Cause.MARK if self.cleaned_data["mark"] and not self.grid.trimmed().rows else Run.Cause.SAVE
        )

    def clean_urls(self) -> list[str]:
        try:
            return read_addresses(self.cleaned_data["urls"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_match_columns(self) -> bool:
        return self._switch("match_columns")

    def clean_details(self) -> bool:
        return self._switch("details")

    def _switch(self, name: str) -> bool:
        """A form without the switch, such as the first page's, leaves it as it is."""
        given = self.cleaned_data[name]
        return bool(self.initial[name] if given is None else given)

    def clean(self) -> dict[str, Any]:
        if self.project and self.cleaned_data.get("revision") != self.project.revision:
            self.add_error(
                None,
                "This project was saved from another tab after you opened this form. "
                "Save again to replace that version with yours, or reload the page to see it.",
            )
        self._check_examples()
        self._check_sources()
        if self.project and not self.errors:
            self.drop_warning = drop_warning(self.project, dropped_by(self.project, self.draft()), self.data)
        return self.cleaned_data

    def is_valid(self) -> bool:
        return super().is_valid() and not self.drop_warning

    @cached_property
    def _read_uploads(self) -> list[Snapshot | FailedSource]:
        return [_read_upload(upload) for upload in self.uploads]

    def draft(self) -> Draft:
        """For a valid form."""
        grid = self.grid.trimmed()
        names = [column.name for column in grid.columns]
        chosen = {name: self.cleaned_data[name] for name in Advanced.model_fields}
        options = FetchOptions(
            max_pages=self.cleaned_data["max_pages"] or 1, always_render=self.cleaned_data["always_render"]
        )
        return Draft(
            name=self.cleaned_data["name"],
            examples=grid.examples() if grid.rows else None,
            bare_columns=names,
            column_ids=grid.continuing(Grid.of_project(self.project)) if self.project else (),
            key_column_ids=self.cleaned_data["key"],
            urls=self.cleaned_data["urls"],
            fetch_options=dict.fromkeys(self.cleaned_data["urls"], options),
            new_uploads=self._read_uploads,
            new_pastes=self.cleaned_data["pastes"],
            removed_source_ids=self.cleaned_data["remove"],
            advanced=Advanced(**{name: value for name, value in chosen.items() if value != ""}),
        )

    def _check_examples(self) -> None:
        grid = self.grid.trimmed()
        try:
            if self.cleaned_data.get("mark") and not grid.rows:
                check_column_limits([column.name for column in grid.columns])
            elif grid.columns:
                method = self.cleaned_data.get("method") or Advanced().method
                check_matching(grid.examples(), method, is_on=self.cleaned_data["match_columns"])
        except InputError as error:
            self.add_error(None, str(error))

    def _check_sources(self) -> None:
        removed = self.cleaned_data.get("remove", ())
        kept = [source.name for source in self.stored_sources if source.pk not in removed]
        total = len(self.cleaned_data.get("urls", ())) + len(kept) + len(self.uploads) + len(self.pastes)
        if total > MAX_SOURCES:
            self.add_error(None, f"There are {total:,} sources; the limit is {MAX_SOURCES}. {ONE_SOURCE}")
            return
        if not total and "urls" not in self.errors:
            self.add_error(None, "Give at least one source: a web address, a saved page or pasted text.")

        free_names = (name for number in count(1) if (name := f"Pasted page {number}") not in kept)
        self.cleaned_data["pastes"] = []
        for text, name in zip(self.pastes, free_names, strict=False):
            try:
                self.cleaned_data["pastes"].append(snapshot_from_paste(name, text))
            except SourceError as error:
                self.add_error(None, f"{name}: {error}")


class ApplyForm(ProjectForm):
    """The columns and examples come from a saved model."""

    def _check_examples(self) -> None:
        self.grid = Grid([], [])


def _read_upload(upload: UploadedFile) -> Snapshot | FailedSource:
    name = upload.name or "Uploaded file"
    try:
        return snapshot_from_upload(name, upload.read())
    except SourceError as error:
        return FailedSource(name, str(error))
