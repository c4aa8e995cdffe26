"""Creates and changes projects."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.text import Truncator

from extraction import types
from extraction.errors import InputError
from webextract.projects.advanced import Advanced
from webextract.projects.models import MAX_NAME_LENGTH, Column, Example, Project, Snapshot, Source
from webextract.projects.paging import FetchOptions
from webextract.projects.rules import follow_columns

UNNAMED = "Untitled project"


@dataclass(frozen=True)
class Draft:
    """What a project is to become."""

    name: str
    """Empty to have it named after its columns."""
    examples: types.Examples | None
    """None while there is no example row. Its links, section and types join those stored."""
    bare_columns: Sequence[str] = ()
    """The columns' names while there are no examples."""
    column_ids: Sequence[int | None] = ()
    """For each column of the examples, the stored column that it continues, if any."""
    key_column_ids: Collection[int] = ()
    urls: Sequence[str] = ()
    """All of them: a stored URL that is not here is removed."""
    fetch_options: Mapping[str, FetchOptions] = field(default_factory=dict)
    """For new URLs."""
    new_uploads: Sequence[types.Snapshot | types.FailedSource] = ()
    new_pastes: Sequence[types.Snapshot] = ()
    removed_source_ids: Collection[int] = ()
    advanced: Advanced | None = None
    """None leaves the settings as they are."""

    @property
    def columns(self) -> Sequence[str]:
        return self.examples.columns if self.examples else self.bare_columns

    def examples_or_names(self) -> types.Examples:
        """Raises InputError if the names are not yet fit to be columns."""
        return self.examples or types.Examples(tuple(self.bare_columns))


def draft_of(project: Project, **changes: Any) -> Draft:
    """The project as it is, but for the changes."""
    columns = list(project.columns.all())
    names = tuple(column.name for column in columns)
    rows = tuple(map(tuple, example_rows(project, columns)))
    current = Draft(
        name=project.name,
        examples=types.Examples(names, rows) if rows else None,
        bare_columns=names,
        column_ids=[column.pk for column in columns],
        key_column_ids=[column.pk for column in columns if column.is_key],
        urls=list(project.sources.filter(kind=Source.Kind.URL).values_list("name", flat=True)),
    )
    return replace(current, **changes)


@transaction.atomic
def save_project(draft: Draft, project: Project | None = None) -> Project:
    """Raises InputError, and saves nothing, if a rule names a column that would be removed."""
    project = Project.lock(project.pk) if project else Project()
    project.name = draft.name or Truncator(", ".join(draft.columns) or UNNAMED).chars(MAX_NAME_LENGTH)
    project.revision += 1
    for name, value in draft.advanced or ():
        setattr(project, name, value)
    project.save()

    old_names = dict(project.columns.values_list("pk", "name"))
    column_ids = _save_columns(project, draft)
    follow_columns(project, old_names)
    replace_examples(project, column_ids, draft.examples.rows if draft.examples else ())
    _save_sources(project, draft)
    return project


def replace_examples(project: Project, column_ids: Sequence[int], rows: Sequence[Sequence[str]]) -> None:
    project.examples.all().delete()
    Example.objects.bulk_create(
        Example(project=project, position=position, cells=dict(zip(map(str, column_ids), row, strict=True)))
        for position, row in enumerate(rows)
    )


def count_revision(project: Project) -> None:
    """An edit form that is open elsewhere holds the old examples."""
    Project.objects.filter(pk=project.pk).update(revision=F("revision") + 1)


def choose_type(column: Column, kind: str) -> None:
    """An empty `kind` has it worked out again. The caller holds the project's lock. Raises InputError."""
    if kind and kind not in types.VALUE_TYPES:
        raise InputError(f"A column’s type is one of {', '.join(types.VALUE_TYPES)}.")
    column.chosen_type = kind
    column.save(update_fields=["chosen_type"])


def example_rows(project: Project, columns: Sequence[Column]) -> list[list[str]]:
    return [[example.cells[str(column.pk)] for column in columns] for example in project.examples.all()]


def replace_page(source: Source, pasted: types.Snapshot) -> None:
    """The source's name stays, and so do its corrections."""
    source.snapshot = Snapshot.store(source.project_id, pasted)
    source.refusal = source.ending = source.page_error = source.stale_cause = ""
    source.later_ids, source.fetched_ids, source.checked_at, source.is_due = [], [], None, False
    source.save()


def fetch_again(source: Source, options: FetchOptions) -> None:
    """Has the next run fetch it, with those of the options that were given."""
    if source.kind != Source.Kind.URL:
        raise InputError("Only a web address can be fetched.")
    changes = options.model_dump(exclude_unset=True)
    Source.objects.filter(pk=source.pk).update(**changes, is_due=True, fetched_ids=[])


def continued_columns(project: Project, draft: Draft) -> list[Column | None]:
    """For each of the draft's columns, the stored one whose corrections it keeps."""
    unclaimed = {column.pk: column for column in project.columns.all()}
    claimed = {
        position: unclaimed.pop(column_id)
        for position, column_id in enumerate(draft.column_ids)
        if column_id is not None and column_id in unclaimed
    }
    # A column that comes back under its old name is still that column.
    by_name = {column.name.casefold(): column for column in unclaimed.values()}
    return [claimed.get(at) or by_name.pop(name.casefold(), None) for at, name in enumerate(draft.columns)]


def _save_columns(project: Project, draft: Draft) -> list[int]:
    column_ids = []
    for position, (name, stored) in enumerate(
        zip(draft.columns, continued_columns(project, draft), strict=True)
    ):
        column = stored or Column(project=project)
        column.position, column.name, column.is_key = position, name, column.pk in draft.key_column_ids
        column.save()
        column_ids.append(column.pk)
    # The column of a removed one's links goes with it.
    project.columns.exclude(pk__in=column_ids).delete()
    ids = dict(zip(draft.columns, column_ids, strict=True))
    for name, text_column in draft.examples.link_columns if draft.examples else ():
        project.columns.filter(pk=ids[name]).update(link_of=ids[text_column])
    if draft.examples and draft.examples.section_column:
        project.columns.filter(pk=ids[draft.examples.section_column]).update(is_section=True)
    for name, kind in draft.examples.types if draft.examples else ():
        project.columns.filter(pk=ids[name]).update(chosen_type=kind)
    return column_ids


def _save_sources(project: Project, draft: Draft) -> None:
    by_url = {source.name: source for source in project.sources.filter(kind=Source.Kind.URL)}
    sources = [
        *(by_url.get(url) or _new_url(project, url, draft) for url in draft.urls),
        *project.sources.exclude(kind=Source.Kind.URL).exclude(pk__in=draft.removed_source_ids),
        *(_new_source(project, Source.Kind.UPLOAD, upload) for upload in draft.new_uploads),
        *(_new_source(project, Source.Kind.PASTE, paste) for paste in draft.new_pastes),
    ]
    names: set[str] = set()
    for position, source in enumerate(sources):
        # Corrections know a source by its name.
        numbered = (f"{source.name} ({number})" for number in count(2))
        source.name = next(name for name in chain([source.name], numbered) if name not in names)
        names.add(source.name)
        source.position = position
        source.save()
    project.sources.exclude(pk__in=[source.pk for source in sources]).delete()


def _new_url(project: Project, url: str, draft: Draft) -> Source:
    options = draft.fetch_options.get(url, FetchOptions())
    return Source(
        project=project,
        kind=Source.Kind.URL,
        name=url,
        max_pages=options.max_pages,
        always_render=options.always_render,
    )


def _new_source(project: Project, kind: Source.Kind, content: types.Snapshot | types.FailedSource) -> Source:
    source = Source(project=project, kind=kind, name=content.name)
    if isinstance(content, types.FailedSource):
        source.refusal = content.error
    else:
        source.snapshot = Snapshot.store(project.pk, content)
    return source
