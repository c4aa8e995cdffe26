"""Every route, the API's, the admin's and the exports' too, as a stranger and as other users."""

import re

import pytest
from django.core.serializers import serialize
from django.test import Client
from django.urls import URLResolver, get_resolver

from webextract.accounts.tokens import create_token
from webextract.projects.access import share
from webextract.projects.models import Correction, Record

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
PRIVATE = re.compile("Secret novels|Treasure Island|Dalloway|Brontë")


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


ROUTES = list(routes(get_resolver().url_patterns))
OF_A_PROJECT = [route for route in ROUTES if "project_id" in route and not route.startswith("/admin/")]


@pytest.fixture
def project(ada, create, work):
    project = create(ada, name="Secret novels")
    work()
    row = ada.get(f"/api/projects/{project.pk}/rows").json()["items"][0]["id"]
    ada.post(f"/api/projects/{project.pk}/corrections", {"kind": "confirm", "row": row}, "application/json")
    work()
    ada.post(f"/projects/{project.pk}/model/")
    work()
    return project


def filled(route, project, **changes):
    """With the ids of the project's own parts, so that only the gate stands in the way."""
    run = project.runs.first()
    ids = {
        "project_id": project.pk,
        "object_id": project.pk,
        "run_id": run.pk,
        "row_id": run.rows.first().pk,
        "record_id": Record.objects.filter(source__run=run).first().pk,
        "column_id": project.columns.first().pk,
        "correction_id": project.corrections.get().pk,
        "source_id": (project if "renew" in route or "api/" in route else run).sources.first().pk,
        "format": "csv",
        "app_label": "projects",
    } | changes
    return re.sub(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>", lambda m: str(ids.get(m[1] or m[2], "1")), route)


def state_of(project):
    project.refresh_from_db()
    parts = (project.runs, project.sources, project.columns, project.corrections, project.memberships)
    return [serialize("json", each) for each in ([project], *(part.all() for part in parts))]


def walk(client, project, routes, methods=METHODS, **changes):
    """Each answer's status. None may change the project."""
    before = state_of(project)
    paths = {route: filled(route, project, **changes) for route in routes}
    answers = {(m, route): client.generic(m, paths[route]) for route in routes for m in methods}
    assert state_of(project) == before
    return answers


def assert_tells_nothing(answers):
    assert [key for key, answer in answers.items() if PRIVATE.search(answer.getvalue().decode())] == []


def test_the_walk_reaches_real_pages(ada, project):
    # Only a PDF has a picture.
    answers = walk(ada, project, [route for route in OF_A_PROJECT if not route.endswith(".png")], ["GET"])
    assert len(answers) > 50
    assert {answer.status_code for answer in answers.values()} == {200, 204, 405}


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wx_guess"}])
def test_a_stranger_gets_only_the_sign_in_page(project, headers):
    answers = walk(Client(headers=headers), project, ROUTES)
    assert_tells_nothing(answers)
    for (method, route), answer in answers.items():
        if route.startswith("/feed/"):
            assert answer.status_code in (404, 405)
        elif route != "/sign-in/":
            is_sent_on = answer.status_code == 302 and answer.url.startswith("/sign-in/?next=")
            assert is_sent_on or answer.status_code in (401, 403), (method, route)


@pytest.mark.parametrize("by_token", [False, True])
def test_another_user_finds_no_such_project(ben, project, by_token):
    client = Client(headers={"Authorization": f"Bearer {create_token(ben.user, '')}"}) if by_token else ben
    wanted = [
        route for route in ROUTES if route != "/sign-out/" and (route.startswith("/api/") or not by_token)
    ]
    answers = walk(client, project, wanted)
    assert_tells_nothing(answers)
    assert {answer.status_code for (_, route), answer in answers.items() if route in OF_A_PROJECT} == {404}
    assert {answer.status_code for (_, route), answer in answers.items() if "/admin/" in route} <= {403, 404}
    assert "Secret" not in ben.get("/?q=novels").text


def test_a_part_is_not_reached_through_a_project_of_ones_own(ben, create, project):
    own = create(ben, name="Mine", examples=[["a", "b", "c"]], sources=[])
    answers = walk(ben, project, [r for r in OF_A_PROJECT if r.count("_id>") > 1], project_id=own.pk)
    assert_tells_nothing(answers)
    row = project.runs.first().rows.first().pk
    assert "error" in ben.post(f"/projects/{own.pk}/correct/", {"act": "confirm", "row": row}).json()
    assert ben.get(f"/api/projects/{own.pk}/rows?run={project.runs.first().pk}").status_code == 404
    assert Correction.objects.count() == 1


def allowed(answers):
    return {
        (method, route.partition("project_id>")[2])
        for (method, route), a in answers.items()
        if a.status_code != 403
    }


def test_a_viewer_reads_and_copies_but_changes_nothing(ben, project):
    share(project, "Ben", may_edit=False)
    passed = allowed(walk(ben, project, OF_A_PROJECT))
    assert {rest for method, rest in passed if method == "POST"} == {
        "/duplicate",
        "/duplicate/",
        "/model/apply/",
    }
    assert {("GET", "/"), ("GET", "/table.<slug:format>"), ("GET", "/rows")} <= passed
    assert not {("GET", "/edit/"), ("DELETE", "")} & passed
    assert ben.user.projects.count() == 2
    assert "shared by" in ben.get("/").text


def test_an_editor_corrects_but_neither_deletes_shares_nor_feeds(ada, ben, project):
    members = f"/api/projects/{project.pk}/members"
    assert ada.put(f"{members}/ben", {"role": "edit"}, "application/json").status_code == 204
    assert ben.get(members).json()["items"] == [{"username": "ben", "role": "edit"}]
    owners = [route for route in OF_A_PROJECT if re.search("/(delete|share|feed|members/)", route)]
    assert allowed(walk(ben, project, owners)) == set()
    assert ben.delete(f"/api/projects/{project.pk}").status_code == 403
    assert ben.post(f"/api/projects/{project.pk}/runs").status_code == 202
    ada.post(f"/projects/{project.pk}/share/", {"username": "ben", "role": "none"})
    assert ben.get(project.get_absolute_url()).status_code == 404


def test_an_administrator_has_the_admin(project, signed_in):
    root = signed_in("root", is_superuser=True)
    assert "Secret novels" in root.get("/admin/projects/project/").text
    fields = {
        "username": "cy",
        "password1": "pear tree 77",
        "password2": "pear tree 77",
        "usable_password": "true",
    }
    assert root.get(root.post("/admin/auth/user/add/", fields).url).status_code == 200
    assert Client().login(username="cy", password="pear tree 77")


def test_the_feed_needs_only_its_token(ada, project):
    address = ada.post(f"/api/projects/{project.pk}/feed").json()["url"]
    assert "Dracula" in Client().get(address).text
