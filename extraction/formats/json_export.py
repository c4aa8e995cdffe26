"""A whole extraction as JSON.

The keys are the field names of the dataclasses in `extraction.types`, which makes those names public.
Any change but a new field needs a new VERSION.
"""

from typing import Any

from extraction.formats.json_rows import json_line
from extraction.types import Extraction

VERSION = 1


def write_whole(extraction: Extraction) -> bytes:
    return json_line({"version": VERSION, **_fields(extraction)}, _fields)


def _fields(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}
