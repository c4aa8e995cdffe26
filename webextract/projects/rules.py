"""Changes a project's rules, which always fit its columns. Callers hold the project's lock."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from extraction.rules import Rule, RuleError, parse_rules, quote
from extraction.rules.scanner import Scanner
from extraction.types import InputError
from webextract.projects.fields import storable
from webextract.projects.models import Project

MAX_RULES_LENGTH = 200_000

# No stored column has this name, as NUL cannot be stored.
_PROBE = "\x00"


def rules_of(project: Project) -> tuple[Rule, ...]:
    return parse_rules(project.rules, column_names(project))


def column_names(project: Project) -> list[str]:
    return list(project.columns.values_list("name", flat=True))


def tidy(text: str) -> str:
    return "\n".join(storable(text).splitlines()).rstrip()


def set_rules(project: Project, text: str) -> None:
    """Raises InputError, which for a mistake in a rule is a RuleError."""
    if len(text) > MAX_RULES_LENGTH:
        raise InputError(f"The rules may have {MAX_RULES_LENGTH:,} characters in all.")
    parse_rules(tidy(text), column_names(project))
    project.rules = tidy(text)
    project.save(update_fields=["rules"])


def add_rule(project: Project, line: str) -> None:
    if line in [rule.text for rule in rules_of(project)]:
        raise InputError("The project has this rule already.")
    set_rules(project, f"{project.rules}\n{line}" if project.rules else line)


def remove_rule(project: Project, text: str) -> None:
    """By its text, since another tab may have moved its line."""
    number = next((rule.line for rule in rules_of(project) if rule.text == text), None)
    if number is None:
        raise InputError("That rule has been removed already.")
    lines = project.rules.splitlines()
    set_rules(project, "\n".join(lines[: number - 1] + lines[number:]))


def follow_columns(project: Project, before: Mapping[int, str]) -> None:
    """Gives the rules the columns' new names. `before` has the old ones, by id."""
    now = dict(project.columns.values_list("pk", "name"))
    renamed = {_fold(name): now[pk] for pk, name in before.items() if now.get(pk, name) != name}
    lines = [_rename(line, list(before.values()), renamed) for line in project.rules.splitlines()]
    try:
        set_rules(project, "\n".join(lines))
    except RuleError as error:
        rule = project.rules.splitlines()[error.line - 1].strip()
        raise InputError(
            f"The rule on line {error.line}, “{rule[:200]}”, does not fit these columns. "
            "Keep the column that it names, or first change or remove the rule."
        ) from None


def _rename(line: str, columns: Sequence[str], renamed: Mapping[str, str]) -> str:
    result = line
    for piece, following in reversed(list(pairwise(Scanner(line, 1).pieces))):
        if piece.kind != "pattern" and _fold(piece.text) in renamed:
            start, end = piece.column - 1, len(line[: following.column - 1].rstrip())
            # Only the first in “year is a year” is a column: its place takes any column, and no other text.
            probe = line[:start] + quote(_PROBE) + line[end:]
            if _parses(probe, [*columns, _PROBE]) and not _parses(probe, columns):
                result = result[:start] + quote(renamed[_fold(piece.text)]) + result[end:]
    return result


def _parses(line: str, columns: Sequence[str]) -> bool:
    try:
        parse_rules(line, columns)
    except RuleError:
        return False
    return True


def _fold(name: str) -> str:
    return " ".join(name.casefold().split())
