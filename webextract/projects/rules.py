"""Changes a project's rules, which always fit its columns. Callers hold the project's lock."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from extraction.errors import InputError
from extraction.rules import Rule, RuleError, parse_rules, quote
from extraction.rules.scanner import Scanner, fold_name
from webextract.projects.fields import storable
from webextract.projects.models import AppliedModel, Project, Run

MAX_RULES_LENGTH = 200_000

# No stored column has this name, as NUL cannot be stored.
_PROBE = "\x00"


def rules_of(project: Project) -> tuple[Rule, ...]:
    return parse_rules(project.rules, column_names(project))


def column_names(project: Project) -> list[str]:
    return list(project.columns.values_list("name", flat=True))


def tidy(text: str) -> str:
    return "\n".join(storable(text).splitlines()).rstrip()


def text_column_names(project: Project) -> list[str]:
    """Those that rules can speak of. Only a run shows that a column's examples are addresses."""
    table = project.runs.filter(state=Run.State.DONE).only("project", "address_columns").first()
    columns = project.columns.filter(link_of=None, is_section=False)
    return list(columns.exclude(pk__in=table.address_columns if table else ()).values_list("name", flat=True))


def set_rules(project: Project, text: str, *, may_repeat: bool = True) -> None:
    """Raises InputError, which for a mistake in a rule is a RuleError."""
    rules = _parsed(project, text)
    for error in unusable_rules(project, tidy(text)):
        raise error
    for earlier, rule in () if may_repeat else combinations(rules, 2):
        if rule.repeats(earlier):
            raise RuleError(rule.line, 1, f"Line {earlier.line} has this rule already.")
    _store(project, text)


def add_rule(project: Project, line: str) -> None:
    known = rules_of(project)
    if any(rule.repeats(other) for rule in _parsed(project, line) for other in known):
        raise InputError("The project has this rule already.")
    for error in unusable_rules(project, tidy(line)):
        raise error
    _store(project, f"{project.rules}\n{line}" if project.rules else line)


def remove_rule(project: Project, text: str) -> None:
    """By its text, since another tab may have moved its line."""
    number = next((rule.line for rule in rules_of(project) if rule.text == text), None)
    if number is None:
        raise InputError("That rule has been removed already.")
    lines = project.rules.splitlines()
    _store(project, "\n".join(lines[: number - 1] + lines[number:]))


def unusable_rules(project: Project, text: str) -> Iterator[RuleError]:
    """The lines that name a column of links, images or sections, and so would fail every run.

    A project may hold some, from a project file or from before a column's examples became addresses.
    """
    names = text_column_names(project)
    others = [name for name in column_names(project) if name not in names]
    for number, line in enumerate(text.splitlines() if others else (), 1):
        for name in others:
            try:
                parse_rules(line, [*names, *(other for other in others if other != name)])
            except RuleError as error:
                hint = f"“{name}” holds links, images or sections, and a rule can only speak of text."
                yield RuleError(number, error.column, hint)
                break


def follow_columns(project: Project, before: Mapping[int, str]) -> None:
    """Gives the rules the columns' new names. `before` has the old ones, by id."""
    now = dict(project.columns.values_list("pk", "name"))
    renamed = {fold_name(name): now[pk] for pk, name in before.items() if now.get(pk, name) != name}
    lines = [_rename(line, list(before.values()), renamed) for line in project.rules.splitlines()]
    try:
        _store(project, "\n".join(lines))
    except RuleError as error:
        rule = project.rules.splitlines()[error.line - 1].strip()
        raise InputError(
            f"The rule on line {error.line}, “{rule[:200]}”, does not fit these columns. "
            "Keep the column that it names, or first change or remove the rule."
        ) from None


def _parsed(project: Project, text: str) -> tuple[Rule, ...]:
    if len(text) > MAX_RULES_LENGTH:
        raise InputError(f"The rules may have {MAX_RULES_LENGTH:,} characters in all.")
    return parse_rules(tidy(text), column_names(project))


def _store(project: Project, text: str) -> None:
    _parsed(project, text)
    # A saved model goes on under the new rules. One that earlier rules had set aside stays so.
    for applied in AppliedModel.objects.filter(project=project).defer("body"):
        *examples, rules = applied.inputs
        if rules == project.rules:
            applied.inputs = [*examples, tidy(text)]
            applied.save(update_fields=["inputs"])
    project.rules = tidy(text)
    project.save(update_fields=["rules"])


def _rename(line: str, columns: Sequence[str], renamed: Mapping[str, str]) -> str:
    result = line
    for piece, following in reversed(list(pairwise(Scanner(line, 1).pieces))):
        if piece.kind != "pattern" and fold_name(piece.text) in renamed:
            start, end = piece.column - 1, len(line[: following.column - 1].rstrip())
            # Only the first in “year is a year” is a column: its place takes any column, and no other text.
            probe = line[:start] + quote(_PROBE) + line[end:]
            if _parses(probe, [*columns, _PROBE]) and not _parses(probe, columns):
                result = result[:start] + quote(renamed[fold_name(piece.text)]) + result[end:]
    return result


def _parses(line: str, columns: Sequence[str]) -> bool:
    try:
        parse_rules(line, columns)
    except RuleError:
        return False
    return True
