"""Gives the stored tables their types, from the values that their records hold. No value changes."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from django.db import migrations, models

import webextract.projects.fields
from extraction import types
from extraction.errors import SourceError

_NOWHERE = types.Span(0, 0)


def type_tables(apps: Any, schema_editor: Any) -> None:
    context_of = cache(partial(_context, apps))
    runs = apps.get_model("projects", "Run").objects
    for run_id in list(runs.filter(state="done", is_dropped=False).values_list("pk", flat=True)):
        _type_table(apps, schema_editor.connection, runs.get(pk=run_id), context_of)


def _context(apps: Any, snapshot_id: int | None) -> Any:
    # The engine's modules are imported late, since every start of the server loads this one.
    from extraction.pages.parse import parse
    from extraction.values.parse import Context

    if not (stored := apps.get_model("projects", "Snapshot").objects.filter(pk=snapshot_id).first()):
        return Context()
    try:
        language = parse(types.Snapshot("", bytes(stored.body), stored.content_type, stored.url)).language
    except SourceError:
        language = ""
    return Context(language, stored.taken_at if stored.url else None)


def _type_table(apps: Any, connection: Any, run: Any, context_of: Any) -> None:
    from extraction.resolve.typed_columns import column_types, with_typed_readings

    # Here a column is named by its id.
    examples = types.Examples(tuple(str(c["id"]) for c in run.columns), tuple(map(tuple, run.examples)))
    stored_sources = list(run.sources.order_by("position"))
    sources, places = [], {}
    for number, source in enumerate(stored_sources):
        records: list[types.Record] = []
        for record_id, cells in (
            source.records.filter(rejection="").order_by("position").values_list("pk", "cells")
        ):
            places[record_id] = number, len(records)
            records.append(
                types.Record("", (), {c: types.Reading(r["value"], 1, _NOWHERE) for c, r in cells.items()})
            )
        sources.append(types.SourceResult(source.name, tuple(records)))
    contexts = [context_of(source.snapshot_id if source.used_count else None) for source in stored_sources]
    run.types = column_types(examples, sources, contexts, list(run.address_columns))
    run.save(update_fields=["types"])
    sources = with_typed_readings(examples, run.types, sources, contexts, ())
    for source, result in zip(stored_sources, sources, strict=True):
        source.formats = {column: vars(own) for column, own in result.formats.items()}
        source.save(update_fields=["formats"])
    _store_rows(connection, run, _typed_rows(apps, run, sources, places))


def _typed_rows(
    apps: Any, run: Any, sources: list[types.SourceResult], places: dict[int, tuple[int, int]]
) -> dict[int, types.Row]:
    """By id."""
    from extraction.resolve.typed_columns import with_typed_edits

    owned: dict[int, list[tuple[int, int]]] = {pk: [] for pk in run.rows.values_list("pk", flat=True)}
    for record_id, row_id in (
        apps.get_model("projects", "Record").objects.filter(row__run=run).values_list("pk", "row")
    ):
        owned[row_id].append(places[record_id])
    rows = {row_id: types.Row({}, tuple(records)) for row_id, records in owned.items()}
    cells = apps.get_model("projects", "Cell").objects.filter(row__run=run)
    for row_id, column_id, value, origin, mentioned in cells.values_list(
        "row", "column_id", "value", "origin", "mentions"
    ):
        column = str(column_id)
        readings = {
            types.Mention(s, r, _NOWHERE): reading
            for s, r in (places[record_id] for record_id, *_ in mentioned)
            if (reading := sources[s].records[r].cells.get(column))
        }
        cell = types.Cell(value, 1, 1, 1, tuple(readings), origin=origin)
        if read := next((each for each in readings.values() if each.value == value and each.typed), None):
            cell = replace(cell, typed=read.typed, unit=read.unit, is_approximate=read.is_approximate)
        rows[row_id].cells[column] = cell
    return dict(zip(rows, with_typed_edits(list(rows.values()), run.types, sources), strict=True))


def _store_rows(connection: Any, run: Any, rows: dict[int, types.Row]) -> None:
    """In plain SQL, since `bulk_update` takes minutes for a large table."""
    from extraction.values.order import search_form, sort_key

    parsed = {column for column, kind in run.types.items() if kind != "text"} - run.address_columns.keys()
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE projects_cell SET typed = %s, unit = %s, is_approximate = %s, sort_key = %s "
            "WHERE row_id = %s AND column_id = %s",
            [
                (
                    c.typed or "",
                    c.unit,
                    c.is_approximate,
                    sort_key(run.types[column], c.value, c.typed, c.unit),
                    pk,
                    int(column),
                )
                for pk, row in rows.items()
                for column, c in row.cells.items()
            ],
        )
        cursor.executemany(
            "UPDATE projects_row SET has_unparsed = %s, search_text = %s WHERE id = %s",
            [
                (
                    any(c.value and not c.typed for column, c in row.cells.items() if column in parsed),
                    search_form("\n".join(c.value for c in row.cells.values() if c.value)),
                    pk,
                )
                for pk, row in rows.items()
            ],
        )


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0010_alerts_blanks_and_sections"),
    ]

    operations = [
        migrations.AddField(
            model_name="cell",
            name="is_approximate",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="cell",
            name="typed",
            field=webextract.projects.fields.AnyTextField(
                blank=True, default="", help_text="Empty for text, and where it does not parse."
            ),
        ),
        migrations.AddField(
            model_name="cell",
            name="unit",
            field=webextract.projects.fields.AnyTextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="column",
            name="chosen_type",
            field=models.CharField(
                blank=True, default="", help_text="Empty: it is worked out.", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="row",
            name="has_unparsed",
            field=models.BooleanField(default=False, help_text="A value is not of its column's type."),
        ),
        migrations.AddField(
            model_name="run",
            name="duplicates",
            field=models.JSONField(
                default=list, help_text="[[row id, row id, probability]], likeliest first."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="types",
            field=models.JSONField(default=dict, help_text="{column id: its type, chosen or worked out}"),
        ),
        migrations.AddField(
            model_name="runsource",
            name="formats",
            field=webextract.projects.fields.AnyJSONField(
                default=dict, help_text="{column id: how it writes that column's numbers or dates}"
            ),
        ),
        migrations.AlterField(
            model_name="cell",
            name="sort_key",
            field=webextract.projects.fields.AnyTextField(
                blank=True, help_text="To be compared by code point."
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("reread", "Misread"),
                    ("accept", "Read rightly"),
                    ("override", "Value set"),
                    ("confirm", "Confirmed"),
                    ("keep", "Kept as text"),
                    ("example", "Made an example"),
                    ("reject", "Rejected"),
                    ("join", "Merged"),
                    ("separate", "Split"),
                    ("apart", "Kept apart"),
                    ("include", "Included"),
                    ("exclude", "Excluded"),
                    ("format", "Format chosen"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="source",
            field=webextract.projects.fields.AnyTextField(
                blank=True, help_text="The name of the source whose region or format is chosen."
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="values",
            field=webextract.projects.fields.AnyJSONField(
                default=dict, help_text="{column id: text, or the name of a format}"
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="cause",
            field=models.CharField(
                choices=[
                    ("save", "Examples or sources saved"),
                    ("again", "Run again"),
                    ("source", "Source fetched or pasted again"),
                    ("correction", "Correction"),
                    ("undo", "Correction undone"),
                    ("rules", "Rules changed"),
                    ("link", "Link or section column added or removed"),
                    ("type", "Column’s type changed"),
                    ("refresh", "Refresh"),
                    ("schedule", "Scheduled refresh"),
                ],
                default="save",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="columns",
            field=webextract.projects.fields.AnyJSONField(
                help_text="[{id, name, is_key}], and link_of, is_section or chosen_type where it has one."
            ),
        ),
        migrations.RunPython(type_tables, migrations.RunPython.noop),
    ]
