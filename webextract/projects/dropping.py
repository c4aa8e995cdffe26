"""The corrections that an edit would take out of force, of which the user is warned first."""

from collections.abc import Iterable

from webextract.projects.editing import Draft, continued_columns
from webextract.projects.models import Correction, Project, Source

Kind = Correction.Kind


def dropped_by(project: Project, draft: Draft) -> list[Correction]:
    kept = {column.pk for column in continued_columns(project, draft) if column}
    stored = project.sources.exclude(kind=Source.Kind.URL).exclude(pk__in=draft.removed_source_ids)
    names = {*draft.urls, *stored.values_list("name", flat=True)}
    names.update(each.name for each in (*draft.new_uploads, *draft.new_pastes))
    return dropped_with(
        project,
        column_ids=project.columns.exclude(pk__in=kept).values_list("pk", flat=True),
        source_names=project.sources.exclude(name__in=names).values_list("name", flat=True),
    )


def dropped_with(
    project: Project, *, column_ids: Iterable[int] = (), source_names: Iterable[str] = ()
) -> list[Correction]:
    """Those that have a value in one of these columns or their links, or need one of these sources."""
    ids, sources = list(column_ids), set(source_names)
    columns = set(map(str, [*ids, *project.columns.filter(link_of__in=ids).values_list("pk", flat=True)]))
    left = set(project.sources.values_list("name", flat=True)) - sources

    def is_dropped(each: Correction) -> bool:
        values = {*each.values}.union(*each.rows) if each.kind == Kind.TEACH else each.values.keys()
        # Any record names a row, but a merge or a split needs both of its sides.
        sides = [each.records + each.others] if each.kind == Kind.REJECT else [each.records, each.others]
        needs = [{ref["source"] for ref in side} for side in sides if side] or [{each.source}]
        return bool(columns & values) or any(own & sources and not own & left for own in needs)

    # An example stays one, whatever becomes of its columns and its source.
    return (
        list(filter(is_dropped, project.corrections.exclude(kind=Kind.EXAMPLE))) if columns or sources else []
    )
