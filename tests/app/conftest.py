import shutil
import sqlite3
from contextlib import closing

import pytest
from bs4 import BeautifulSoup
from django.urls import resolve

from extraction.fetch import parse_networks
from tests.support import market as stalls
from tests.support import shop
from tests.support.browser import chromium
from tests.support.novels import csv_rows, form_fields, serve_both
from tests.support.processes import environment, wait_for, webextract_server
from tests.support.site import LOOPBACK, Site
from webextract.celery import app
from webextract.jobs.models import Job
from webextract.projects.models import Project


@pytest.fixture
def site(settings):
    settings.ALLOWED_NETWORKS = parse_networks(LOOPBACK)
    with Site() as site:
        yield site


@pytest.fixture
def client(client, transactional_db):
    return client


@pytest.fixture
def work():
    """Runs the ready jobs' tasks, in this process, until there are none."""
    app.loader.import_default_modules()

    def work():
        while job := Job.ready().first():
            app.tasks[job.task_name].apply([job.pk], throw=True)

    return work


@pytest.fixture
def create(client):
    """Sends the form for a new project, whose run then waits for `work`."""

    def create(*arguments, **fields):
        response = client.post("/projects/new/", form_fields(*arguments, **fields))
        assert response.status_code == 302, response.context["form"].errors
        return Project.objects.get(pk=resolve(response.url).kwargs["project_id"])

    return create


@pytest.fixture
def project(create, site, work):
    """A project whose first run has made its table."""
    project = create(serve_both(site))
    work()
    return project


@pytest.fixture
def edit(client):
    """Sends the edit form with the project's current revision, columns and URLs, unless told otherwise."""

    def edit(project, **changes):
        project.refresh_from_db()
        current = {
            "urls": [source.name for source in project.sources.filter(kind="url")],
            "column_id": [column.pk for column in project.columns.all()],
            "revision": project.revision,
        }
        return client.post(f"/projects/{project.pk}/edit/", form_fields(**current | changes))

    return edit


@pytest.fixture
def evidence(view):
    """The panel for one of the table page's `td` elements."""
    return lambda project, cell: view(project, f"rows/{cell.parent['data-row']}/{cell['data-column']}/")


@pytest.fixture(scope="module")
def browser():
    """It cannot outlive the module: Django refuses queries beside Playwright's event loop."""
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def shared_server(migrated, tmp_path_factory):
    folder = shutil.copytree(migrated, tmp_path_factory.mktemp("data"), dirs_exist_ok=True)
    with webextract_server(environment(folder)) as process:
        process.database = folder / "webextract.sqlite3"
        yield process


@pytest.fixture(scope="module")
def server(browser, migrated, shared_server):
    """Each module finds its database as new."""
    with (
        closing(sqlite3.connect(migrated / shared_server.database.name)) as new,
        closing(sqlite3.connect(shared_server.database, timeout=60, isolation_level=None)) as used,
    ):
        # Ids start again, so a job that is still running would take a new one for its own.
        def is_idle():
            used.execute("UPDATE jobs_job SET state = 'ended' WHERE state <> 'running'")
            return not used.execute("SELECT 1 FROM jobs_job WHERE state <> 'ended'").fetchall()

        wait_for(is_idle, "the last module's jobs to end")
        new.backup(used)
    return shared_server


@pytest.fixture
def page(browser, server):
    """At the empty form. In any tab, a console error or a request to another host fails the test."""
    permissions, problems = ["clipboard-read", "clipboard-write"], []
    # A spinner would be drawn sixty times a second, without a graphics card.
    with browser.new_context(
        base_url=server.url, permissions=permissions, reduced_motion="reduce"
    ) as context:
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(error.error.message))
        context.on("request", lambda sent: sent.url.startswith(server.url) or problems.append(sent.url))
        page = context.new_page()
        page.goto("/projects/new/")
        yield page
        assert problems == []


@pytest.fixture
def view(client):
    """One of a project's pages, parsed."""

    def view(project, path=""):
        response = client.get(path if path.startswith("/") else project.get_absolute_url() + path)
        assert response.status_code == 200
        return BeautifulSoup(response.text, "lxml")

    return view


@pytest.fixture
def create_shop(create, work):
    """A project of the shop's columns, whose first run has ended."""

    def create_shop(*urls, **fields):
        project = create(urls, shop.COLUMNS, shop.EXAMPLES, **fields)
        work()
        return project

    return create_shop


@pytest.fixture
def market(create, site, work):
    """A project with a column of each common type, whose first run has ended."""
    project = create([site.page("/market", stalls.as_page())], stalls.COLUMNS, stalls.EXAMPLES)
    work()
    return project


@pytest.fixture
def refresh(client, work):
    """Refreshes a project, and returns that run."""

    def refresh(project):
        assert client.post(f"/projects/{project.pk}/refresh/", {"act": "now"}).status_code == 302
        work()
        return project.runs.first()

    return refresh


@pytest.fixture
def rows(client):
    return lambda project, query="": csv_rows(
        client.get(f"/projects/{project.pk}/table.csv{query}").getvalue()
    )[1:]
