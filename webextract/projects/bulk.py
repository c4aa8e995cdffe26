"""Inserts, copies and deletes a table's rows, records and cells, without the ORM's work for each value.

The project stays locked meanwhile, and every correction makes a new table.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models

from webextract.projects.fields import AnyJSONField, AnyTextField, storable

BATCH_SIZE = 5_000

Stored = TypeVar("Stored", bound=models.Model)

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def insert(model: type[Stored], objects: Iterable[Stored]) -> None:
    """For models of plain values, text and JSON. The objects are not told their ids."""
    fields = [field for field in model._meta.fields if not field.primary_key]
    values_of = attrgetter(*(field.attname for field in fields))
    cleaners: list[tuple[int, Callable[[Any], Any]]] = [
        (position, _json if isinstance(field, AnyJSONField) else storable)
        for position, field in enumerate(fields)
        if isinstance(field, AnyJSONField | AnyTextField)
    ]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    )

    remaining = iter(objects)
    with connection.cursor() as cursor:
        while batch := [list(values_of(each)) for each in islice(remaining, BATCH_SIZE)]:
            for values in batch:
                for position, clean in cleaners:
                    values[position] = clean(values[position])
            cursor.executemany(statement, batch)


def copy(
    model: type[Stored], key: str, changed: Sequence[str], moves: Iterable[Sequence[int | None]]
) -> None:
    """Each move has a value of the column `key`, and the numbers that the copies get in `changed`."""
    quote, remaining = connection.ops.quote_name, iter(moves)
    table = quote(model._meta.db_table)
    names = [str(field.column) for field in model._meta.fields if not field.primary_key]
    values = ", ".join(
        f"CAST(moves.column{changed.index(name) + 2} AS BIGINT)" if name in changed else f"old.{quote(name)}"
        for name in names
    )
    move = f"({', '.join(['%s'] * (len(changed) + 1))})"
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, BATCH_SIZE)):
            cursor.execute(
                f"INSERT INTO {table} ({', '.join(map(quote, names))}) SELECT {values} "
                f"FROM (VALUES {', '.join([move] * len(batch))}) AS moves "
                f"JOIN {table} AS old ON old.{quote(key)} = moves.column1",
                [number for own in batch for number in own],
            )


def delete(model: type[Stored], key: str, value: int) -> None:
    """For objects to which nothing refers any more."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quote(model._meta.db_table)} WHERE {quote(key)} = %s", [value])


def _json(value: Any) -> str:
    text = _encode(value)
    return _encode(storable(value)) if "\\u0000" in text else str(storable(text))
