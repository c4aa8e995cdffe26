"""Projects that read their sources with a saved model. Callers that change one hold its lock."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from extraction.errors import InputError
from extraction.saved.file import read_model, write_model
from extraction.saved.model import SavedModel
from webextract.projects.editing import Draft, example_rows, save_project
from webextract.projects.fields import storable
from webextract.projects.models import AppliedModel, Project, Run
from webextract.projects.rules import set_rules, tidy


@transaction.atomic
def create_applying(body: bytes, draft: Draft) -> Project:
    """The model gives the columns, examples and rules, and the draft the rest. Raises InputError."""
    model = read_model(body)
    rows = tuple(tuple(" ".join(cell.split()) for cell in row) for row in model.examples.rows if any(row))
    project = save_project(replace(draft, examples=replace(model.examples, rows=rows)))
    project.columns.filter(name__in=model.key).update(is_key=True)
    set_rules(project, model.rules)
    attach_model(project, body)
    return project


def attach_model(project: Project, body: bytes) -> None:
    """Raises InputError unless it is a model of the project's columns."""
    if read_model(body).examples.columns != tuple(project.columns.values_list("name", flat=True)):
        raise InputError("The model’s columns are not the project’s.")
    AppliedModel.objects.create(project=project, body=body, inputs=_inputs_of(project))


def applies_model(project: Project) -> bool:
    """With other columns or examples than the model's, the project is trained like any other."""
    inputs = AppliedModel.objects.filter(project=project).values_list("inputs", flat=True).first()
    return inputs is not None and inputs == _inputs_of(project)


def model_body(project_id: int) -> bytes:
    return bytes(
        AppliedModel.objects.filter(project=project_id).values_list("body", flat=True).first() or b""
    )


def model_file_of(table: Run) -> bytes:
    """With the table's rules, so that it reads more pages as it read these."""
    saved = read_model(body := model_body(table.project_id))
    return body if tidy(saved.rules) == table.rules else write_model(saved.with_rules(table.rules))


def model_of(run: Run) -> SavedModel:
    """The key, the types and the rules can change without training, so they are the run's."""
    model = read_model(model_body(run.project_id)).with_rules(run.rules)
    return replace(model, key=run.chosen_key, examples=replace(model.examples, types=run.chosen_types))


def _inputs_of(project: Project) -> Any:
    columns = list(project.columns.all())
    names = [[column.name, bool(column.link_of_id)] for column in columns]
    return storable([names, example_rows(project, columns), project.rules])
