"""A project's webhook, and the messages that it gets. They are signed as Standard Webhooks lays down."""

import hmac
import json
import secrets
from base64 import b64decode, b64encode
from typing import Any

from django.utils import timezone

from extraction.errors import InputError, SourceError
from extraction.fetch.urls import normalize_url
from webextract.projects import linked_pages
from webextract.projects.models import Project, Run, Webhook

CHANGED, FAILED, TEST = "table.changed", "refresh.failed", "test"
MAX_MESSAGE_BYTES = 250_000
MAX_FAILURES = 20
MAX_FAILURE_LENGTH = 1_000
"""Of a name or a cause. With `MAX_FAILURES`, it keeps a message of no changes under the limit."""

_PREFIX = "whsec_"
_OF_CHANGES = ("cells", "added", "removed", "items")


def webhook_of(project_id: int) -> Webhook | None:
    return Webhook.objects.filter(project=project_id).first()


def set_webhook(project: Project, url: str) -> Webhook:
    """With a new secret. The caller holds the project's lock. Raises InputError."""
    try:
        url = normalize_url(url)
    except SourceError:
        raise InputError(
            "A webhook’s address starts with http:// or https://, and has no user name or password."
        ) from None
    remove_webhook(project)
    secret = _PREFIX + b64encode(secrets.token_bytes(32)).decode()
    return Webhook.objects.create(project=project, url=url, secret=secret)


def remove_webhook(project: Project) -> None:
    Webhook.objects.filter(project=project).delete()


def note_outcome(webhook: Webhook, event: str, error: str) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(tried_at=timezone.now(), event=event, error=error)


def has_news(run: Run) -> bool:
    """Of a run that has ended. What the user's own edits change is no news."""
    if run.is_refresh:
        return run.has_failed or bool(run.changes.get("items"))
    # A correction that interrupts a refresh reads the pages that it had fetched.
    before = run.project.runs.filter(state=Run.State.DONE, pk__lt=run.pk).first()
    if not (before and run.changes.get("items")):
        return False
    old = {source.source_id: source.snapshot_ids for source in before.sources.exclude(checked_at=None)}
    is_refetched = any(old.get(each.source_id) not in (None, each.snapshot_ids) for each in run.sources.all())
    return is_refetched or linked_pages.have_changed(run, before)


def event_of(run: Run, *, is_test: bool) -> str:
    return TEST if is_test else CHANGED if run.changes.get("items") else FAILED


def message_of(run: Run, event: str) -> bytes:
    data: dict[str, Any] = {"project": {"id": run.project_id, "name": run.project.name}}
    if event != TEST:
        failures = [*run.failures, *({"source": "", "cause": note} for note in _why_no_table(run))]
        data |= {
            "run": {"id": run.pk, "number": run.number, "state": run.state, "row_count": run.row_count},
            "changes": {key: run.changes[key] for key in _OF_CHANGES} if run.changes else None,
            "failures": [
                {name: text[:MAX_FAILURE_LENGTH] for name, text in each.items()}
                for each in failures[:MAX_FAILURES]
            ],
        }
    moment = (event != TEST and run.finished_at) or timezone.now()
    message = {"type": event, "timestamp": moment.isoformat(), "text": _text(run, event), "data": data}
    while len(body := json.dumps(message, ensure_ascii=False).encode()) > MAX_MESSAGE_BYTES:
        items = data["changes"]["items"]
        data["changes"]["items"] = items[: len(items) // 2]
    return body


def signed_headers(webhook: Webhook, job_id: int, body: bytes) -> dict[str, str]:
    """The message's id is the same in every attempt, so that a receiver can tell a repeat."""
    key, seconds = b64decode(webhook.secret.removeprefix(_PREFIX)), int(timezone.now().timestamp())
    message_id = f"msg_{int(webhook.created_at.timestamp())}_{job_id}"
    signature = hmac.digest(key, f"{message_id}.{seconds}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "Accept": "*/*",
        "Webhook-Id": message_id,
        "Webhook-Timestamp": str(seconds),
        "Webhook-Signature": f"v1,{b64encode(signature).decode()}",
    }


def _why_no_table(run: Run) -> list[str]:
    return (run.notes[:1] or ["The run made no table."]) if run.state == Run.State.FAILED else []


def _text(run: Run, event: str) -> str:
    """For a chat, which would obey markup in it. So it quotes no page."""
    counts = [
        (run.changes.get("cells"), "value", "changed"),
        (run.changes.get("added"), "row", "added"),
        (run.changes.get("removed"), "row", "removed"),
        (len(run.failures), "page", "failed"),
    ]
    parts = [f"{n:,} {noun}{'s' * (n > 1)} {verb}" for n, noun, verb in counts if n]
    if run.state == Run.State.FAILED or not parts:
        parts.insert(0, "the refresh failed")
    name = run.project.name.replace("<", "‹").replace(">", "›")
    return f"{name}: {'this is a test' if event == TEST else ', '.join(parts)}."
