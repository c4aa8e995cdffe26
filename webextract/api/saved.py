"""Saving a table's model, and making a project that applies one."""

from typing import Any, Literal

from django.db import transaction
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Status, UploadedFile
from ninja.errors import HttpError

from webextract.api.common import Out, table_of
from webextract.api.exports import gives
from webextract.api.projects import ProjectOut, started
from webextract.jobs.scheduling import start_teaching
from webextract.projects.applying import create_applying
from webextract.projects.editing import Draft
from webextract.projects.models import MAX_NAME_LENGTH, Project, TaughtModel
from webextract.projects.runs import last_table
from webextract.projects.transfer.exports import model_file
from webextract.web.views.exports import download
from webextract.web.views.overview import locked_project

router = Router(tags=["Saved models"])


class ModelOut(Out):
    state: Literal["none", "saving", "ready", "failed"]
    error: str


@router.post("/{int:project_id}/model", response={202: ModelOut})
@transaction.atomic
def save_model(request: HttpRequest, project_id: int) -> Any:
    """Has the model of the newest table saved. Poll until its state is not `saving`."""
    project = locked_project(project_id)
    start_teaching(table_of(project_id, None))
    return Status(202, _state_of(project))


@router.get("/{int:project_id}/model", response=ModelOut)
def get_model(request: HttpRequest, project_id: int) -> Any:
    return _state_of(get_object_or_404(Project, pk=project_id))


@router.get("/{int:project_id}/model.json", openapi_extra=gives("application/json"))
def download_model(request: HttpRequest, project_id: int) -> FileResponse:
    if file := model_file(get_object_or_404(Project, pk=project_id)):
        return download(file)
    raise HttpError(409, "The model of the newest table has not been saved.")


@router.post("/apply", response={201: ProjectOut})
@transaction.atomic
def apply_model(request: HttpRequest, file: File[UploadedFile], name: Form[str] = "") -> Any:
    """Makes a project that reads its sources with this model file. Then add the sources."""
    return started(request, create_applying(file.read(), Draft(name.strip()[:MAX_NAME_LENGTH], None)))


def _state_of(project: Project) -> dict[str, str]:
    if model_file(project):
        return {"state": "ready", "error": ""}
    error = TaughtModel.objects.filter(run=last_table(project)).values_list("error", flat=True).first()
    return {"state": "none" if error is None else "failed" if error else "saving", "error": error or ""}
