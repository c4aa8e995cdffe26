"""The rate limit that workers share, and jobs that wait for a site without holding a worker."""

import json
import subprocess
import sys
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from tests.support.processes import environment, postgresql_server
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_catalogue
from webextract.jobs import dispatch, pacing
from webextract.jobs.leases import Lease
from webextract.jobs.models import Host, Job
from webextract.jobs.pacing import DatabasePacer
from webextract.jobs.sweeper import MAX_ATTEMPTS, sweep

TAKE_TURNS = """
import json, django
django.setup()
from webextract.jobs.pacing import DatabasePacer
print(flush=True)
input()
print(json.dumps([DatabasePacer().reserve("shop.test", 1000, 1e9) for _ in range(40)]))
"""


@pytest.fixture
def throttled(create, site, work):
    """A project whose second page answers 429."""
    url = serve_catalogue(site)
    site.page("/shop/2", status=429, headers={"Retry-After": "120"})
    project = create([url], COLUMNS, EXAMPLES, max_pages=5)
    work()
    return project


def let_time_pass():
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(not_before=past, leased_until=past)
    Host.objects.update(free_at=past)


def test_a_turn_is_taken_only_if_it_is_near_enough(transactional_db):
    pacer = DatabasePacer()
    waits = [pacer.reserve("shop.test", 1000, at_most) for at_most in (0, 0, 1500, 1500)]
    assert [round(wait, -2) for wait in waits] == [0, 1000, 1000, 2000]
    assert pacer.reserve("other.test", 1000, 0) == 0
    for seconds in (5000, 10):
        pacer.hold("shop.test", seconds)
    assert round(pacer.reserve("shop.test", 1, 0), -2) == 5000


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def database(request):
    if request.param == "SQLite":
        yield {}
    else:
        with postgresql_server() as url:
            yield {"WEBEXTRACT_DATABASE_URL": url}


def test_two_processes_never_get_the_same_turn(database, data_dir):
    env = environment(data_dir, DJANGO_SETTINGS_MODULE="webextract.settings", **database)
    subprocess.run([sys.executable, "-m", "django", "migrate", "--skip-checks", "-v0"], env=env, check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": env}
    command = [sys.executable, "-c", TAKE_TURNS]
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for worker in (one, other):
            worker.stdout.readline()
        for worker in (one, other):
            print(file=worker.stdin, flush=True)
        waits = sorted(wait for worker in (one, other) for wait in json.loads(worker.stdout.readline()))
    assert [round(later - wait, -3) for wait, later in pairwise(waits)] == [1000] * 79


def test_the_interval_holds_between_projects(create, settings, site, work):
    settings.HOST_INTERVAL = 600
    first, second = (create([serve_catalogue(site)], COLUMNS, EXAMPLES) for _ in range(2))
    work()
    assert (first.runs.get().state, second.runs.get().is_active) == ("done", True)
    assert site.paths.count("/shop/1") == 1


def test_a_429_defers_the_job_which_says_why_and_later_goes_on(client, rows, site, throttled, work):
    job = Job.objects.get(kind="fetch")
    assert timedelta(seconds=60) < job.not_before - timezone.now() <= timedelta(seconds=121)
    assert Lease.claim(job.pk) is None
    progress = client.get(f"/projects/{throttled.pk}/progress/").text
    assert "Page 2 of up to 5. The site asks for a pause" in progress
    serve_catalogue(site)
    let_time_pass()
    work()
    assert rows(throttled) == PRODUCTS
    assert [site.paths.count(f"/shop/{number}") for number in (1, 2)] == [1, 2]


def test_the_broker_hears_of_a_deferred_job_only_when_its_time_has_come(monkeypatch, settings, throttled):
    settings.BROKER_URL, sent = "redis://unused", []
    monkeypatch.setattr(dispatch.app, "send_task", lambda name, arguments: sent.append(name))
    sweep()
    assert sent == []
    let_time_pass()
    sweep()
    assert sent == ["webextract.fetch"]


def test_deferring_costs_no_attempt(throttled, work):
    for _ in range(MAX_ATTEMPTS):
        let_time_pass()
        work()
    let_time_pass()
    job = Lease.claim(Job.objects.get(kind="fetch").pk).job
    let_time_pass()
    sweep()
    assert Lease.claim(job.pk)


@pytest.mark.parametrize("limit", [("MAX_DEFERRALS", 1), ("MAX_DEFERRED_SECONDS", 300)])
def test_a_job_does_not_wait_for_ever(limit, monkeypatch, rows, site, throttled, work):
    monkeypatch.setattr(pacing, *limit)
    for _ in range(2):
        assert throttled.runs.get().is_active
        let_time_pass()
        work()
    assert rows(throttled) == PRODUCTS[:4]
    assert "429" in throttled.sources.get().page_error
