"""A run's options, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from extraction.corrections import ChooseFormat
from extraction.errors import InputError
from extraction.rules import Rule, RuleError, parse_rules
from extraction.types import CLIQUE_KINDS, FORMATS, MAX_STRENGTH, METHODS, Examples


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
    names = [key] if isinstance(key, str) else key
    key = tuple(dict.fromkeys(map(examples.column_named, names)))
    return Options(method, key, parse_rules(rules, examples.columns), cliques, strength)


def check_matching(examples: Examples, method: str, *, is_on: bool) -> None:
    if not examples.has_values and not (is_on and method == "auto"):
        raise InputError(
            "Give at least one example row below the column names. Names alone are enough only for the "
            "method auto, with column matching on."
        )


def for_text_columns(options: Options, rules: str, text: Examples) -> Options:
    """Rules number the columns, so they are read again without those that hold addresses or sections."""
    try:
        return replace(options, rules=parse_rules(rules, text.columns))
    except RuleError as error:
        raise InputError(f"Rules cannot speak of a column of links, images or sections. {error}") from None


def chosen_formats(
    formats: Mapping[str, str], examples: Examples, sources: Sequence[str]
) -> list[ChooseFormat]:
    """A key is a column's name, for all sources, or `COLUMN@SOURCE`, for one. The latter takes precedence."""
    general, special = [], []
    for key, name in formats.items():
        if name not in FORMATS:
            raise InputError(f"There is no format “{name}”. Choose from {', '.join(FORMATS)}.")
        if source := next((source for source in sources if key.endswith(f"@{source}")), ""):
            special.append(ChooseFormat(source, examples.column_named(key.removesuffix(f"@{source}")), name))
        elif "@" in key and key not in examples.columns:
            raise InputError(f"“{key}” names none of the sources. Write the source as you gave it.")
        else:
            general += [ChooseFormat(source, examples.column_named(key), name) for source in sources]
    return general + special
