"""The address at which a project's changes and failures are announced."""

from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from ninja.errors import HttpError

from webextract.api.common import Body, Out
from webextract.jobs.scheduling import is_pinging, start_ping
from webextract.projects.access import Role
from webextract.projects.models import Project, Webhook
from webextract.projects.refresh import webhooks
from webextract.web.gate import role_in
from webextract.web.views.overview import locked_project

router = Router(tags=["Webhooks"])


class WebhookIn(Body):
    url: str
    """It is never given out again."""


class WebhookOut(Out):
    host: str
    created_at: datetime
    is_testing: bool
    """A test is under way."""
    tried_at: datetime | None
    """When a message was last sent."""
    event: Literal["", "table.changed", "refresh.failed", "test"]
    """Of that message."""
    error: str
    """Why it was not delivered."""


class NewWebhookOut(WebhookOut):
    secret: str
    """Signs the messages. It cannot be asked for again."""


@router.get("/{int:project_id}/webhook", response=WebhookOut | None)
def get_webhook(request: HttpRequest, project_id: int) -> Any:
    """Null if the project has none."""
    _check_owner(request)
    webhook = webhooks.webhook_of(get_object_or_404(Project, pk=project_id).pk)
    return webhook and _out(webhook)


@router.put("/{int:project_id}/webhook", response=NewWebhookOut)
@transaction.atomic
def set_webhook(request: HttpRequest, project_id: int, new: WebhookIn) -> Any:
    """Takes the place of any earlier one, with a new secret."""
    _check_owner(request)
    return _out(webhooks.set_webhook(locked_project(project_id), new.url))


@router.delete("/{int:project_id}/webhook", response={204: None})
@transaction.atomic
def remove_webhook(request: HttpRequest, project_id: int) -> Any:
    _check_owner(request)
    webhooks.remove_webhook(locked_project(project_id))
    return Status(204, None)


@router.post("/{int:project_id}/webhook/test", response={202: WebhookOut})
@transaction.atomic
def send_test(request: HttpRequest, project_id: int) -> Any:
    """Poll the webhook until `is_testing` is false."""
    _check_owner(request)
    return Status(202, _out(start_ping(locked_project(project_id))))


def _check_owner(request: HttpRequest) -> None:
    if role_in(request) != Role.OWNER:
        raise HttpError(403, "Only the project’s owner can do this.")


def _out(webhook: Webhook) -> dict[str, Any]:
    return vars(webhook) | {"host": webhook.host, "is_testing": is_pinging(webhook.project_id)}
