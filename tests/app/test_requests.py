"""What holds on every route."""

import re
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client

from webextract.web.urls import urlpatterns

ROOT = Path(__file__).parents[2]
ROUTES = [f"/{route.pattern}" for route in urlpatterns]
WORK = ["run", "cancel", "correct", "corrections/1/undo", "renew/1"]


@pytest.mark.parametrize("route", [route for route in ROUTES if "<" in route])
@pytest.mark.parametrize("number", ["7", "9" * 30])
def test_a_missing_project_gets_a_plain_page(client, route, number):
    path = re.sub("<.*?>", number, route)
    response = client.get(path)
    if response.status_code == 405:
        response = client.post(path)
    assert response.status_code == 404
    assert "There is nothing here" in response.text


@pytest.mark.parametrize("path", ["/projects/sample/", *(f"/projects/1/{end}/" for end in WORK)])
def test_a_link_cannot_start_work(client, path):
    assert client.get(path).status_code == 405


def test_a_form_from_another_site_is_refused():
    response = Client(enforce_csrf_checks=True).post("/projects/sample/")
    assert response.status_code == 403
    assert "This form was not accepted" in response.text


@pytest.mark.parametrize(("host", "status"), [("localhost:8000", 200), ("[::1]", 200), ("rebound.test", 400)])
def test_only_this_machines_names_are_served(client, host, status):
    response = client.get("/", headers={"Host": host})
    assert response.status_code == status
    assert "default-src 'self'" in response["Content-Security-Policy"]


@pytest.mark.parametrize("address", ["192.168.1.9", "::ffff:10.0.0.1", ""])
def test_without_accounts_another_machine_is_refused_whatever_name_it_uses(client, address):
    assert client.get("/", headers={"Host": "localhost"}, REMOTE_ADDR=address).status_code == 403


def test_an_oversized_request_is_refused_by_its_limit(client, settings):
    settings.MAX_REQUEST_BYTES = 1_000_000
    response = client.post("/projects/new/", {"paste": "x" * 1_000_001})
    assert response.status_code == 413
    assert "The limit is 1 MB" in response.text


def test_an_internal_error_shows_no_traceback(transactional_db):
    def broken_database(*_):
        raise RuntimeError("private detail")

    with connection.execute_wrapper(broken_database):
        response = Client(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "private detail" not in response.text


def test_the_migrations_match_the_models(transactional_db):
    call_command("makemigrations", check=True, dry_run=True)


def test_every_setting_and_route_is_documented():
    manual = "".join(
        (ROOT / "docs" / name).read_text() for name in ("deployment.md", "guide.md", "accounts.md")
    )
    variables = re.findall(r"WEBEXTRACT_[A-Z_]+", (ROOT / "webextract/settings.py").read_text())
    for name in [*variables, *(re.sub("int:|slug:", "", route) for route in ROUTES)]:
        assert f"`{name}`" in manual
