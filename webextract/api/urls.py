"""The API's routes, its documentation page, and how errors are answered."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema

from extraction.errors import InputError, SourceError
from webextract.api import (
    columns,
    corrections,
    examples,
    exports,
    feeds,
    members,
    projects,
    rows,
    runs,
    saved,
    sources,
    webhooks,
)
from webextract.projects.corrections import ConflictError
from webextract.projects.models import QuotaError


class _Docs(Swagger):
    template = "api/docs.html"


class _API(NinjaAPI):
    def get_openapi_schema(self, *arguments: Any, **options: Any) -> OpenAPISchema:
        """The gate checks tokens before any operation is reached, so Ninja doesn't know of them."""
        schema = super().get_openapi_schema(*arguments, **options)
        schema["components"]["securitySchemes"] = {
            "token": {
                "type": "http",
                "scheme": "bearer",
                "description": "Made on your account page, /account/.",
            }
        }
        return schema


api = _API(
    title="WebExtract API",
    version="1",
    description="A change to examples, sources or corrections starts a run. Poll it, then read the rows.",
    urls_namespace="api",
    openapi_extra={"security": [{"token": []}, {}]},
    # The validator is another host.
    docs=_Docs(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
_FEATURES = (
    projects,
    examples,
    columns,
    sources,
    runs,
    rows,
    corrections,
    exports,
    feeds,
    webhooks,
    saved,
    members,
)
for feature in _FEATURES:
    api.add_router("/projects", feature.router)


def _error(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return api.create_response(request, {"detail": message}, status=status)


def _unusable(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return _error(request, 422, str(error))


def _no_room(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return _error(request, 403, str(error))


def _conflict(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return _error(request, 409, str(error))


def _malformed(request: HttpRequest, error: ValidationError | type[ValidationError]) -> HttpResponse:
    assert isinstance(error, ValidationError)
    faults = []
    for fault in error.errors[:10]:
        # A place in the body starts with the name of the view's parameter, which callers never see.
        place = fault["loc"][2 if fault["loc"][0] == "body" else 1 :] or ["body"]
        faults.append(f"{'.'.join(map(str, place))}: {fault['msg']}")
    return _error(request, 422, "; ".join(faults))


api.add_exception_handler(InputError, _unusable)
api.add_exception_handler(SourceError, _unusable)
api.add_exception_handler(QuotaError, _no_room)
api.add_exception_handler(ConflictError, _conflict)
api.add_exception_handler(ValidationError, _malformed)

urlpatterns = [path("", api.urls)]
