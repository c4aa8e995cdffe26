"""Announcing changes and failures, to a receiver on loopback."""

import hmac
import io
import json
import zipfile
from base64 import b64decode, b64encode

import pytest
from django.db import connection

from extraction.fetch import Fetcher
from tests.support.shop import PRODUCTS, as_catalogue
from webextract.jobs import announcing
from webextract.jobs.models import Job
from webextract.jobs.scheduling import correct, start_run
from webextract.projects import corrections
from webextract.projects.models import Run, Webhook
from webextract.projects.refresh import webhooks
from webextract.projects.runs import last_table
from webextract.projects.transfer.archive import write_archive

HOOK = "/hooks/t0ken"
CHEAPER = [*PRODUCTS[:-1], [*PRODUCTS[-1][:2], "25.00"]]


@pytest.fixture
def project(create_shop, site):
    return create_shop(site.page("/shop", as_catalogue(PRODUCTS)))


@pytest.fixture
def api(project):
    return f"/api/projects/{project.pk}/webhook"


@pytest.fixture
def secret(api, client, site):
    return client.put(api, {"url": site.page(HOOK)}, "application/json").json()["secret"]


def posts(site):
    return [request for request in site.requests if request.method == "POST"]


def messages(site):
    return [json.loads(request.body) for request in posts(site)]


def test_changes_and_failures_are_announced_and_signed(monkeypatch, project, refresh, secret, site):
    post, was_atomic = Fetcher.post, []
    monkeypatch.setattr(
        Fetcher, "post", lambda *own: was_atomic.append(connection.in_atomic_block) or post(*own)
    )
    refresh(project)
    site.page("/shop", as_catalogue(CHEAPER))
    refresh(project)
    site.page("/shop", status=500)
    refresh(project)
    changed, failed = messages(site)
    assert (changed["type"], changed["text"]) == ("table.changed", f"{project.name}: 1 value changed.")
    assert {"column": "Price", "was": "31.20", "now": "25.00"}.items() <= changed["data"]["changes"]["items"][
        0
    ].items()
    assert (failed["type"], failed["data"]["failures"][0]["source"]) == ("refresh.failed", site.url("/shop"))
    assert was_atomic == [False, False]
    for each in posts(site):
        signed = f"{each.headers['webhook-id']}.{each.headers['webhook-timestamp']}.".encode() + each.body
        digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
        assert each.headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"


def test_a_correction_is_news_only_if_it_reads_a_refreshs_pages(project, secret, site, work):
    def reject_a_row():
        correct(project, corrections.reject(list(last_table(project).rows.all()[5].records.all())), seen=None)
        work()

    reject_a_row()
    assert messages(site) == []
    site.page("/shop", as_catalogue(CHEAPER))
    start_run(project, refetch=True, cause=Run.Cause.SCHEDULE)
    Job.objects.filter(kind="learn", state="blocked").delete()
    work()
    reject_a_row()
    assert [each["data"]["changes"]["cells"] for each in messages(site)] == [1]


@pytest.mark.parametrize(("statuses", "error"), [([503, 429, 204], ""), ([500] * 5, "500"), ([404], "404")])
def test_a_passing_failure_is_retried_as_the_same_message(
    api, client, error, project, refresh, secret, site, statuses, work
):
    site.sequence(HOOK, *({"status": status} for status in statuses))
    site.page("/shop", status=404)
    refresh(project)
    assert len(posts(site)) == 1
    while Job.objects.filter(state="ready").update(not_before=None):
        assert "sent again" in client.get(api).json()["error"]
        work()
    assert len(posts(site)) == len(statuses)
    assert len({(each.headers["webhook-id"], each.body) for each in posts(site)}) == 1
    assert client.get(api).json()["error"] == (error and f"The receiver answered {error}.")


def test_the_guard_holds_and_no_redirect_or_stall_is_followed(
    api, client, monkeypatch, secret, settings, site, work
):
    def outcome():
        assert [client.post(f"{api}/test").json()["is_testing"] for _ in range(2)] == [True, True]
        work()
        assert not client.get(api).json()["is_testing"]
        return client.get(api).json()["error"]

    assert (outcome(), [each["type"] for each in messages(site)]) == ("", ["test"])
    site.redirect(HOOK, site.page("/elsewhere"), 307)
    assert ("No redirect is followed" in outcome(), "/elsewhere" in site.paths) == (True, False)
    monkeypatch.setattr(announcing, "DEADLINE_SECONDS", 0.2)
    site.route(HOOK, lambda _: site.closing.wait())
    assert outcome() == "The fetch timed out after 0.2 seconds."
    site.requests.clear()
    settings.ALLOWED_NETWORKS = ()
    assert ("is not a public address" in outcome(), site.requests) == (True, [])


def test_a_long_list_of_changes_is_cut_to_the_limit(project):
    run = last_table(project)
    run.changes = {"cells": 200, "added": 0, "removed": 0, "items": [{"was": "é" * 2_000, "now": ""}] * 200}
    body = webhooks.message_of(run, webhooks.CHANGED)
    changes = json.loads(body)["data"]["changes"]
    assert (len(body) <= webhooks.MAX_MESSAGE_BYTES, changes["cells"], len(changes["items"])) == (
        True,
        200,
        50,
    )


def test_its_address_and_secret_are_not_shown_again_or_copied(api, client, project, secret, view):
    for url in ("", "ftp://127.0.0.1/", "http://me:word@127.0.0.1/", "http://["):
        assert client.put(api, {"url": url}, "application/json").status_code == 422
    client.post(f"/projects/{project.pk}/duplicate/")
    manifest = zipfile.ZipFile(io.BytesIO(write_archive(project))).read("project.json").decode()
    shown = manifest + str(view(project, "refresh/")) + client.get(api).text
    assert (HOOK in shown, secret in shown, Webhook.objects.get().secret) == (False, False, secret)
    assert (client.delete(api).status_code, client.get(api).json()) == (204, None)
    assert client.post(f"{api}/test").status_code == 422
