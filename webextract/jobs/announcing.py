"""The jobs that post to a project's webhook: what a run found, or a test."""

import re

from extraction.errors import SourceError
from webextract.jobs.leases import Lease
from webextract.jobs.models import Job
from webextract.jobs.pacing import make_fetcher
from webextract.projects.models import Webhook
from webextract.projects.refresh import webhooks

DEADLINE_SECONDS = 10.0
RETRY_SECONDS = (60, 300, 1_800, 7_200)
"""Long enough in all for a receiver to be mended, and over before the run is pruned."""

_PASSING_STATUSES = (408, 425, 429)
_ADVICE_FOR_PAGES = re.compile(r" (?:Try again later, or use|Use) a saved copy\.$")


def post_message(lease: Lease) -> None:
    job, is_test = lease.job, lease.job.kind == Job.Kind.PING
    event = webhooks.event_of(job.run, is_test=is_test)
    if not (webhook := webhooks.webhook_of(job.run.project_id)):
        with lease.ending():
            return
    error, may_pass = _post(webhook, job.pk, webhooks.message_of(job.run, event))
    if may_pass and not is_test and job.deferrals < len(RETRY_SECONDS):
        with lease.writing():
            seconds = RETRY_SECONDS[job.deferrals]
            webhooks.note_outcome(webhook, event, f"{error} It is sent again after {seconds // 60} min.")
            lease.defer(seconds)
    else:
        with lease.ending():
            webhooks.note_outcome(webhook, event, error)


def _post(webhook: Webhook, job_id: int, body: bytes) -> tuple[str, bool]:
    """Why it was not delivered, if so, and whether another attempt may work."""
    try:
        headers = webhooks.signed_headers(webhook, job_id, body)
        status = make_fetcher(DEADLINE_SECONDS).post(webhook.url, body, headers)
    except SourceError as error:
        return _ADVICE_FOR_PAGES.sub("", str(error)), True
    if 200 <= status < 300:
        return "", False
    if 300 <= status < 400:
        return f"The receiver answered {status}. No redirect is followed, so give the final address.", False
    return f"The receiver answered {status}.", status >= 500 or status in _PASSING_STATUSES
