"""The API's routes, its documentation page, and how errors are answered."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from extraction.types import InputError, SourceError
from webextract.api import corrections, examples, exports, projects, rows, runs, sources
from webextract.projects.corrections import ConflictError

api = NinjaAPI(
    title="WebExtract API",
    version="1",
    description="Every change to a project starts a run. Poll it until it has ended, then read the rows.",
    urls_namespace="api",
    # The validator is another host.
    docs=Swagger(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
for feature in (projects, examples, sources, runs, rows, corrections, exports):
    api.add_router("/projects", feature.router)


def _error(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return api.create_response(request, {"detail": message}, status=status)


def _unusable(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return _error(request, 422, str(error))


def _conflict(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return _error(request, 409, str(error))


def _malformed(request: HttpRequest, error: ValidationError | type[ValidationError]) -> HttpResponse:
    assert isinstance(error, ValidationError)
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors[:10])
    return _error(request, 422, "; ".join(faults))


api.add_exception_handler(InputError, _unusable)
api.add_exception_handler(SourceError, _unusable)
api.add_exception_handler(ConflictError, _conflict)
api.add_exception_handler(ValidationError, _malformed)

urlpatterns = [path("", api.urls)]
