"""Inserts a table's rows, records and cells, without the work that `bulk_create` does for each value.

The project stays locked meanwhile, and every correction stores a whole table.
"""

import json
from collections.abc import Callable, Iterable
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


def _json(value: Any) -> str:
    text = _encode(value)
    return _encode(storable(value)) if "\\u0000" in text else str(storable(text))
