"""The pages of a project whose sources hold no example."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.support.fairs import COLUMNS, NORTH, SOUTH, as_reversed_table, as_table
from webextract.jobs.refreshing import refresh_due
from webextract.projects.models import Project


@pytest.fixture
def start(create, site, work):
    def start(examples=NORTH[:3], south=SOUTH, **fields):
        urls = [site.page("/north", as_table(NORTH)), site.page("/south", as_reversed_table(south))]
        project = create(urls, COLUMNS, examples, **fields)
        work()
        return project

    return start


def test_a_guess_is_marked_in_the_table_the_evidence_and_the_sources(evidence, start, view):
    project = start()
    table = view(project)
    assert "1 source was matched, not taught" in table.find(id="matched").text
    assert "not taught" not in table.find(id="status").text
    lines = table.select("#table tbody tr")
    assert [bool(line.select(".matched")) for line in lines] == [False] * 6 + [True] * 6
    assert [bool(evidence(project, lines[n].td).select(".matched")) for n in (0, 6)] == [False, True]
    assert [badge.text for badge in view(project, "sources/").select("#sources .badge")] == [
        "Read",
        "Matched",
    ]


def test_a_pages_markup_stays_text_in_the_question(start, view):
    south = [[f'{fair} &lt;b&gt;"', town, fee] for fair, town, fee in SOUTH]
    question = view(start(south=south), "review/").select_one(".guess")
    assert '<b>"' in question.text
    assert not question.select("b")


def test_a_form_without_values_does_not_say_that_the_page_lists_something_else(client, start):
    project = start()
    sent = {"act": "teach", "source": project.runs.get().sources.last().pk}
    assert "at least one value" in client.post(f"/projects/{project.pk}/correct/", sent).json()["error"]


def test_matching_is_offered_where_a_source_was_refused(client, rows, start, view, work):
    project = start(match_columns="false")
    assert rows(project) == NORTH
    assert not view(project, "edit/").select("[name=match_columns][checked]")
    offer = f"form[action='/projects/{project.pk}/matching/']"
    assert [len(view(project, part).select(offer)) for part in ("", "sources/")] == [1, 1]
    assert client.post(f"/projects/{project.pk}/matching/").json() == {}
    work()
    assert (rows(project), view(project).select(offer)) == (NORTH + SOUTH, [])


def test_a_file_of_names_alone_runs_and_keeps_its_schedule(client, rows, start, view):
    file = SimpleUploadedFile("names.csv", b"Fair,Town,Fee\n")
    assert client.post("/examples/", {"file": file}).json() == {"rows": [COLUMNS]}
    project = start(examples=[])
    assert rows(project) == NORTH + SOUTH
    assert view(project, "edit/").h1.text == "Edit project"
    Project.objects.update(schedule="daily", next_refresh_at=timezone.now() - timedelta(hours=1))
    refresh_due()
    assert project.runs.first().cause == "schedule"


def test_the_pages_say_where_text_goes_only_if_there_is_a_teacher(settings, start, view):
    project, parts = start(), ("/", "/projects/new/", "edit/", "sources/", "sources/add/")
    assert [part for part in parts if view(project, part).select(".teacher")] == []
    settings.TEACHER_HOST = "models.example:8080"
    assert {view(project, part).select_one(".teacher bdi").text for part in parts} == {"models.example:8080"}


def test_added_addresses_are_checked(client, site, start):
    project = start()
    for urls, cause in [("ftp://fairs.example", "cannot be used"), (site.url("/north"), "doesn’t have yet")]:
        assert cause in client.post(f"/projects/{project.pk}/sources/add/", {"urls": urls}).json()["error"]
    assert project.runs.count() == 1


def test_the_second_sample_is_taught_by_one_of_its_sites(client, work):
    client.post("/projects/sample/", {"sample": "events"})
    work()
    first, *others = Project.objects.get().runs.get().sources.all()
    assert (first.origin, first.examples_found, first.used_count) == ("taught", [0, 1, 2], 8)
    assert [source.examples_found for source in others] == [[]] * 3
    assert any(source.is_matched and source.used_count for source in others)
