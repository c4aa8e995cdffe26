import io

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.api.conftest import NEW_PROJECT
from webextract.accounts import throttling
from webextract.jobs import tasks
from webextract.jobs.dispatch import admitted
from webextract.projects.models import Project

LARGE = [{"name": "large", "text": NEW_PROJECT["sources"][0]["text"] + f"<!--{'x' * 600_000}-->"}]


def test_every_way_to_a_new_project_counts_against_the_limit(ada, ben, create, settings):
    settings.MAX_PROJECTS = 1
    project = create(ada)
    assert "You have 1 projects" in create(ada, 403)
    for path in ("/projects/sample/", f"/projects/{project.pk}/duplicate/"):
        assert "which is the limit" in ada.post(path).text
    create(ben)
    assert Project.objects.count() == 2


def test_stored_pages_have_a_limit_and_can_still_be_removed(ada, create, settings):
    settings.MAX_STORED_MEGABYTES = 1
    project = create(ada, sources=LARGE)
    assert "over 1 MB" in create(ada, 403, sources=LARGE)
    sources = f"/api/projects/{project.pk}/sources"
    assert ada.post(sources, {"sources": [LARGE[0] | {"name": "b"}]}, "application/json").status_code == 403
    assert ada.delete(f"{sources}/{project.sources.get().pk}").status_code == 202


def test_one_users_batch_does_not_keep_another_waiting(ada, ben, create, settings):
    settings.JOBS_PER_USER = {"fetch": 100, "learn": 2}
    batch, late = [create(ada) for _ in range(5)], create(ben)
    for job in admitted():
        tasks.fetch(job.pk)
    assert [job.run.project for job in admitted()] == [*batch[:2], late]
    tasks.learn(admitted()[0].pk)
    assert [job.run.project for job in admitted()] == [*batch[1:3], late]


def test_requests_past_the_rate_are_refused_for_that_user(ada, ben, monkeypatch, settings):
    settings.REQUESTS_PER_MINUTE = 3
    monkeypatch.setattr(throttling, "monotonic", lambda: 615)
    answers = [ada.get("/api/projects") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert (answers[-1]["Retry-After"], ben.get("/").status_code) == ("45", 200)
    monkeypatch.setattr(throttling, "monotonic", lambda: 660)
    assert ada.get("/").status_code == 200


def test_a_copy_without_room_is_refused_before_its_pages_are_written(ada, create, settings):
    settings.MAX_STORED_MEGABYTES = 1
    path = f"/projects/{create(ada, sources=LARGE).pk}"
    file = ada.get(f"/api{path}/export").getvalue()
    with CaptureQueriesContext(connection) as queries:
        for address in (
            f"{path}/duplicate/",
            f"/api{path}/duplicate",
            "/projects/import/",
            "/api/projects/import",
        ):
            assert "over 1 MB" in ada.post(address, {"file": io.BytesIO(file)}).text
            assert not any("INSERT" in query["sql"] for query in queries)


def test_an_administrator_gives_projects_an_owner_who_has_room(ada, ben, create, settings, signed_in):
    root, projects = signed_in("root", is_superuser=True), [create(ada), create(ada)]
    projects[0].memberships.create(user=ben.user, may_edit=False)
    Project.objects.update(owner=None)

    def give(name):
        fields = {"action": "set_owner", "owner": name, "_selected_action": [each.pk for each in projects]}
        return root.post("/admin/projects/project/", fields, follow=True).text

    assert "no user named" in give("nobody")
    settings.MAX_PROJECTS = 1
    assert "over their quota" in give("ben")
    assert not ben.user.projects.exists()
    settings.MAX_PROJECTS = 2
    assert "Gave 2 projects to ben" in give("Ben")
    assert (ben.user.projects.count(), ben.user.memberships.count()) == (2, 0)
