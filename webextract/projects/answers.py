"""Attaches right answers to a project, in place of any others. Callers hold the project's lock."""

from collections.abc import Sequence

from extraction.checks.answers import AnswerKey
from extraction.errors import InputError
from extraction.formats import read_answers
from webextract.projects.models import Answers, Run


def attach_file(table: Run, name: str, body: bytes) -> Answers:
    columns, rows = read_answers(name, body)
    ids = {column["name"].strip().casefold(): column["id"] for column in table.columns}
    if unknown := [each for each in columns if each.strip().casefold() not in ids]:
        known = ", ".join(table.column_names)
        raise InputError(f"{name} has a column “{unknown[0]}”, which is not one of the table’s: {known}.")
    return _attach(table, name, [ids[each.strip().casefold()] for each in columns], rows, is_complete=True)


def attach_confirmed_rows(table: Run) -> Answers:
    ids = [column["id"] for column in table.columns]
    rows = []
    for row in table.rows.filter(is_confirmed=True).prefetch_related("cells"):
        values = {cell.column_id: cell.value for cell in row.cells.all()}
        rows.append([values.get(column_id, "") for column_id in ids])
    if not rows:
        raise InputError("No row of the table has been confirmed.")
    return _attach(table, "Confirmed rows", ids, rows, is_complete=False)


def answers_for(run: Run, answers: Answers) -> tuple[list[str], list[tuple[str, ...]]]:
    """Their columns, under the run's names for them, and their rows. A removed column is left out."""
    names = {column["id"]: column["name"] for column in run.columns}
    kept = {place: names[id_] for place, id_ in enumerate(answers.column_ids) if id_ in names}
    if not kept:
        raise InputError("The table has none of the answers’ columns any more. Attach new answers.")
    return list(kept.values()), [tuple(row[place] for place in kept) for row in answers.rows]


def check_answers(run: Run, answers: Answers) -> None:
    """Raises InputError if they can score nothing in the run's table."""
    AnswerKey(run.examples_for_engine(), *answers_for(run, answers), is_complete=answers.is_complete)


def _attach(
    table: Run, name: str, column_ids: list[int], rows: Sequence[Sequence[str]], *, is_complete: bool
) -> Answers:
    Answers.objects.filter(project=table.project).delete()
    return Answers.objects.create(
        project=table.project, name=name, column_ids=column_ids, rows=rows, is_complete=is_complete
    )
