"""The admin's lists and actions."""

import io
import zipfile

import pytest
from bs4 import BeautifulSoup

from tests.support.novels import COLUMNS, NOVELS, as_list, as_table, csv_rows, serve_both
from webextract.jobs.scheduling import start_run
from webextract.projects.models import Answers, Project, Run, Snapshot, Source
from webextract.projects.runs import last_table


def list_of(model):
    return f"/admin/projects/{model._meta.model_name}/"


@pytest.fixture
def listed(view):
    def listed(model, query=""):
        return [
            row.get_text(" ")
            for row in view(None, f"{list_of(model)}?{query}").select("#result_list tbody tr")
        ]

    return listed


@pytest.fixture
def act(client):
    def act(action, objects, **fields):
        fields |= {"action": action, "_selected_action": [each.pk for each in objects]}
        return client.post(list_of(type(objects[0])), fields, follow=True)

    return act


def test_every_page_opens_with_no_sign_in_and_shows_markup_as_text(create, site, work, view):
    markup = "<marquee>x</marquee>"
    create([site.page("/list", markup + as_list(NOVELS))], name=markup)
    work()
    assert "1 project" in view(None, "/admin/").text
    for model in (Project, Source, Snapshot, Run):
        pages = [view(None, list_of(model)), view(None, f"{list_of(model)}{model.objects.get().pk}/change/")]
        pages += [
            view(None, list_of(model) + link["href"]) for link in pages[0].select("th.sortable .text a")
        ]
        assert all(markup in page.text and not page.find("marquee") for page in pages)


def test_lists_are_searched_and_filtered_and_show_the_room_used(project, create, site, work, listed):
    create([site.page("/closed", status=403)], name="Closed")
    work()
    (found,) = listed(Project, "q=/table")
    size = sum(len(snapshot.body) + len(snapshot.page) for snapshot in project.snapshots.all())
    assert f"{size / 1024:.1f}\xa0KB" in found
    for model, query in [
        (Project, "state=failed"),
        (Source, "state=failed"),
        (Source, "q=403"),
        (Run, "q=403"),
    ]:
        (found,) = listed(model, query)
        assert "Closed" in found
    assert len(listed(Snapshot, f"project__id__exact={project.pk}&state=current")) == 2
    assert len(listed(Snapshot, "q=/table")) == 1


def test_rerun_asks_no_site_and_refetch_asks_for_what_was_chosen(project, site, work, act):
    site.page("/table", as_list(NOVELS[:7]))
    for action, objects, row_count in [
        ("rerun", [project], 8),
        ("rerun", project.runs.all(), 8),
        ("refetch", [project.sources.first()], 8),
        ("refetch", [project], 7),
    ]:
        assert "Started 1 run." in act(action, objects).text
        work()
        assert (project.runs.first().state, last_table(project).row_count) == ("done", row_count)


def test_tables_and_projects_are_exported(project, create, site, work, act):
    assert csv_rows(act("export_csv", [project]).getvalue()) == [COLUMNS, *NOVELS]
    assert "novels.xlsx" in act("export_xlsx", project.runs.all())["Content-Disposition"]
    other = create(serve_both(site))
    assert "None of these has a table" in act("export_csv", [other]).text
    names = zipfile.ZipFile(io.BytesIO(act("export_projects", [project, other]).getvalue())).namelist()
    assert set(names) == {f"{each.pk}-novels.webextract" for each in (project, other)}


def test_purge_asks_first_and_keeps_all_that_is_in_use(project, work, act, client, site):
    site.page("/list", as_list(NOVELS[:5]))
    site.page("/table", as_table(NOVELS[2:]))
    shown = start_run(project, refetch=True)
    work()
    newest = start_run(project, refetch=True)
    assert "nothing to purge" in act("purge", Snapshot.objects.all()).text
    assert "nothing to purge" in act("purge", [shown, newest]).text

    question = BeautifulSoup(act("purge", [project]).text, "lxml")
    assert "1 old run, with 8 rows" in question.text
    assert "2 snapshots" in question.text
    assert (Run.objects.count(), Snapshot.objects.count()) == (3, 4)

    fields = {field["name"]: field["value"] for field in question.select("form input[name]")}
    assert "Purged 1 run and 2 snapshots." in client.post(list_of(Project), fields, follow=True).text
    assert list(project.runs.all()) == [newest, shown]
    assert set(Snapshot.objects.all()) == {source.snapshot for source in shown.sources.all()}


def test_a_project_is_deleted_after_a_question_and_its_parts_cannot_be(project, act, client):
    assert client.post(f"{list_of(Run)}{last_table(project).pk}/delete/", {"post": "yes"}).status_code == 403
    assert "Are you sure" in act("delete_selected", [project]).text
    assert Project.objects.exists()
    act("delete_selected", [project], post="yes")
    assert not Snapshot.objects.exists()


def test_a_paged_source_shows_the_size_of_all_its_pages(project, listed, view):
    source, other = project.sources.all()
    Snapshot.objects.update(body=b" " * 1024, page=None)
    Source.objects.filter(pk=source.pk).update(later_ids=[other.snapshot_id])

    assert "2.0\xa0KB in 2 pages" in listed(Source)[0]
    link = view(None, list_of(Source)).select_one(".field-storage a")["href"]
    assert len(view(None, link).select("#result_list tbody tr")) == 2


def test_a_purge_lists_the_comparisons_that_go_with_their_runs(project, work, act):
    answers = Answers.objects.create(project=project, name="Right", column_ids=[], rows=[], is_complete=True)
    last_table(project).comparisons.create(answers=answers, methods=[])
    start_run(project)
    work()

    assert "The comparison of methods in <bdi>Novels" in act("purge", [project]).text
