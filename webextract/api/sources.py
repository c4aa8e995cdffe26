"""A project's sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Router, UploadedFile
from pydantic import Discriminator, Field, Tag

from extraction.errors import InputError, SourceError
from extraction.fetch import snapshot_from_paste, snapshot_from_upload
from extraction.fetch.urls import normalize_url
from extraction.limits import MAX_SOURCES
from extraction.types import Snapshot
from webextract.api.common import Body, Page
from webextract.api.runs import PagesOut, RunOut, run_out
from webextract.jobs.scheduling import start_run
from webextract.projects.editing import draft_of, fetch_again, save_project
from webextract.projects.models import Project, Run, Source
from webextract.projects.paging import FetchOptions
from webextract.web.views.overview import locked_project

router = Router(tags=["Sources"])


@dataclass(frozen=True)
class Addition:
    kind: Source.Kind
    name: str
    snapshot: Snapshot | None = None
    options: FetchOptions | None = None


class SourceChange(Body, FetchOptions):
    """What is left out stays as it is."""


class UrlSource(Body, FetchOptions):
    url: str

    def load(self) -> Addition:
        try:
            normalize_url(self.url)
        except SourceError as error:
            raise InputError(f"{self.url[:80]}: {error}") from None
        return Addition(Source.Kind.URL, self.url.strip(), options=self)


class TextSource(Body):
    name: str = Field(min_length=1, max_length=255)
    text: str = Field(min_length=1)
    """HTML or plain text."""

    def load(self) -> Addition:
        try:
            return Addition(Source.Kind.PASTE, self.name, snapshot_from_paste(self.name, self.text))
        except SourceError as error:
            raise InputError(f"{self.name}: {error}") from None


def _kind_of(source: object) -> str:
    """So that an error speaks only of the kind that was meant."""
    return "UrlSource" if isinstance(source, dict) and "url" in source else "TextSource"


NewSource = Annotated[
    Annotated[UrlSource, Tag("UrlSource")] | Annotated[TextSource, Tag("TextSource")], Discriminator(_kind_of)
]


class NewSources(Body):
    sources: list[NewSource] = Field(min_length=1, max_length=MAX_SOURCES)


class SourceOut(PagesOut):
    id: int
    kind: Source.Kind
    name: str
    taken_at: datetime | None
    """When its snapshot was fetched or given."""
    is_rendered: bool | None


@router.get("/{int:project_id}/sources", response=Page[SourceOut])
def list_sources(request: HttpRequest, project_id: int) -> Any:
    """All of them. How each one fared is in a run."""
    sources = get_object_or_404(Project, pk=project_id).sources.annotate(
        taken_at=F("snapshot__taken_at"), is_rendered=F("snapshot__is_rendered")
    )
    return {"count": len(sources), "items": list(sources)}


@router.post("/{int:project_id}/sources", response={202: RunOut})
@transaction.atomic
def create_sources(request: HttpRequest, project_id: int, new: NewSources) -> Any:
    project = locked_project(project_id)
    add_sources(project, [source.load() for source in new.sources])
    return run_out(start_run(project))


@router.post("/{int:project_id}/sources/upload", response={202: RunOut})
@transaction.atomic
def upload_sources(request: HttpRequest, project_id: int, file: File[list[UploadedFile]]) -> Any:
    """One or more files: HTML, text, JSON, XML, PDF, a ZIP file of those, or a list of addresses."""
    project = locked_project(project_id)
    add_sources(project, [_load_upload(upload) for upload in file])
    return run_out(start_run(project))


@router.patch("/{int:project_id}/sources/{int:source_id}", response={202: RunOut})
@transaction.atomic
def change_source(request: HttpRequest, project_id: int, source_id: int, new: SourceChange) -> Any:
    """Fetches a web address again, with these options."""
    project = locked_project(project_id)
    fetch_again(get_object_or_404(project.sources, pk=source_id), new)
    return run_out(start_run(project, cause=Run.Cause.SOURCE))


@router.delete("/{int:project_id}/sources/{int:source_id}", response={202: RunOut})
@transaction.atomic
def delete_source(request: HttpRequest, project_id: int, source_id: int) -> Any:
    project = locked_project(project_id)
    source = get_object_or_404(project.sources, pk=source_id)
    urls = project.sources.filter(kind=Source.Kind.URL).exclude(pk=source.pk).values_list("name", flat=True)
    save_project(draft_of(project, urls=list(urls), removed_source_ids=[source.pk]), project)
    return run_out(start_run(project))


def add_sources(project: Project, additions: Sequence[Addition]) -> None:
    names = list(project.sources.values_list("name", flat=True))
    if (total := len(names) + len(additions)) > MAX_SOURCES:
        raise InputError(f"There would be {total:,} sources; the limit is {MAX_SOURCES}.")
    for addition in additions:
        # Corrections know a source by its name.
        if addition.name in names:
            raise InputError(f"The project has a source named “{addition.name}” already.")
        names.append(addition.name)

    def snapshots(kind: Source.Kind) -> list[Snapshot | None]:
        return [addition.snapshot for addition in additions if addition.kind == kind]

    stored_urls = project.sources.filter(kind=Source.Kind.URL).values_list("name", flat=True)
    draft = draft_of(
        project,
        urls=[*stored_urls, *(addition.name for addition in additions if addition.kind == Source.Kind.URL)],
        fetch_options={each.name: each.options for each in additions if each.options},
        new_uploads=snapshots(Source.Kind.UPLOAD),
        new_pastes=snapshots(Source.Kind.PASTE),
    )
    save_project(draft, project)


def _load_upload(upload: UploadedFile) -> Addition:
    name = upload.name or "Uploaded file"
    try:
        return Addition(Source.Kind.UPLOAD, name, snapshot_from_upload(name, upload.read()))
    except SourceError as error:
        raise InputError(f"{name}: {error}") from None
