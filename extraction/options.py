"""A run's options, checked."""

from collections.abc import Sequence

from extraction.types import METHODS, Examples, InputError


def check_method(method: str) -> str:
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
    return method


def check_key(examples: Examples, key: Sequence[str]) -> tuple[str, ...]:
    """The key's columns, as the examples spell them."""
    names = {name.strip().casefold(): name for name in examples.columns}
    key = [key] if isinstance(key, str) else key
    for name in key:
        if name.strip().casefold() not in names:
            raise InputError(f"The key “{name}” is not one of the columns: {', '.join(examples.columns)}.")
    return tuple(dict.fromkeys(names[name.strip().casefold()] for name in key))
