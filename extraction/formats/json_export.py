"""A whole extraction as JSON data.

The keys are the field names of the dataclasses in `extraction.types`, which makes those names public.
Any change but a new field needs a new VERSION.
"""

from dataclasses import fields
from typing import Any

from extraction.types import Extraction

VERSION = 1


def to_json(extraction: Extraction) -> dict[str, Any]:
    """Plain dicts, lists, strings and numbers, ready for `json.dumps`."""
    return {"version": VERSION, **_plain(extraction)}


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
