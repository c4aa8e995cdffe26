"""A run's options, checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.rules import Rule, parse_rules
from extraction.types import CLIQUE_KINDS, MAX_STRENGTH, METHODS, Examples, InputError


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    key: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    cliques: str = "segments"
    strength: float | None = None
    """The weight λ of agreement; None to have it chosen."""


def check_options(
    examples: Examples, method: str, key: Sequence[str], rules: str, cliques: str, strength: float | None
) -> Options:
    """Raises InputError for the first that cannot be used."""
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
    if cliques not in CLIQUE_KINDS:
        raise InputError(f"Cliques are {' or '.join(CLIQUE_KINDS)}, not “{cliques}”.")
    if strength is not None and not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"λ is a number from 0 to {MAX_STRENGTH}, not {strength}.")
    return Options(method, _check_key(examples, key), parse_rules(rules, examples.columns), cliques, strength)


def _check_key(examples: Examples, key: Sequence[str]) -> tuple[str, ...]:
    """The key's columns, as the examples spell them."""
    names = {name.strip().casefold(): name for name in examples.columns}
    key = [key] if isinstance(key, str) else key
    for name in key:
        if name.strip().casefold() not in names:
            raise InputError(f"The key “{name}” is not one of the columns: {', '.join(examples.columns)}.")
    return tuple(dict.fromkeys(names[name.strip().casefold()] for name in key))
