"""A whole extraction as JSON data, and back.

The keys are the field names of the dataclasses in `extraction.types`, which makes those names public.
A new field needs a default, so that stored results still load; any other change needs a new VERSION.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from extraction.types import Extraction, InputError

VERSION = 1

_Reader = Callable[[Any], Any]


def to_json(extraction: Extraction) -> dict[str, Any]:
    """Plain dicts, lists, strings and numbers, ready for `json.dumps`."""
    return {"version": VERSION, **_plain(extraction)}


def from_json(document: dict[str, Any]) -> Extraction:
    """The inverse of `to_json`. Unknown keys are ignored; a wrong version or shape raises InputError."""
    if not isinstance(document, dict) or "version" not in document:
        raise InputError("This is not a WebExtract result: it has no format version.")
    if document["version"] != VERSION:
        raise InputError(f"The result has format version {document['version']!r}; only {VERSION} is known.")
    try:
        extraction: Extraction = _reader(Extraction)(document)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The result is damaged: {error}.") from error
    return extraction


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}


@cache
def _reader(hint: Any) -> _Reader:
    """A function that builds a value of the annotated type from JSON data, checking it on the way."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, type) and is_dataclass(hint):
        readers = {name: _reader(field) for name, field in get_type_hints(hint).items()}
        return lambda data: hint(
            **{name: readers[name](item) for name, item in _expect(data, dict).items() if name in readers}
        )
    if origin is dict:
        read = _reader(arguments[1])
        return lambda data: {key: read(item) for key, item in _expect(data, dict).items()}
    if origin is tuple and arguments[-1] is ...:
        read = _reader(arguments[0])
        return lambda data: tuple(map(read, _expect(data, list)))
    if origin is tuple:
        parts = [_reader(argument) for argument in arguments]
        return lambda data: tuple(read(item) for read, item in zip(parts, _expect(data, list), strict=True))
    if origin is UnionType:
        read = _reader(arguments[0])
        return lambda data: None if data is None else read(data)
    if origin is Literal:
        return lambda data: arguments[arguments.index(data)]
    if hint is float:
        # Other programs write 1.0 as 1.
        return lambda data: float(data) if type(data) is int else _expect(data, float)
    return lambda data: _expect(data, hint)


def _expect(data: Any, kind: type) -> Any:
    if not isinstance(data, kind):
        raise TypeError(f"expected {kind.__name__}, found {type(data).__name__}")
    return data
