"""Teaching once, and applying the model to more pages."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, as_catalogue
from webextract.projects.models import Project, Row

MORE = PRODUCTS[6:]


@pytest.fixture
def teacher(client, create_shop, site, work):
    project = create_shop(site.page("/first", as_catalogue(PRODUCTS[:6])))
    assert client.get(f"/projects/{project.pk}/model.json").status_code == 404
    client.post(f"/projects/{project.pk}/model/", {"act": "save"})
    work()
    return project


@pytest.fixture
def pupil(client, monkeypatch, site, teacher, work):
    """Its page has none of the examples."""
    client.post(f"/projects/{teacher.pk}/model/apply/", {"urls": site.page("/more", as_catalogue(MORE))})
    with monkeypatch.context() as patch:
        patch.delattr("extraction.saved.cache.train")
        work()
    return Project.objects.latest("pk")


def test_a_model_reads_a_page_with_no_example_and_no_training(pupil, rows, view):
    assert rows(pupil) == MORE
    assert "Read with a saved model" in view(pupil).text
    assert view(pupil).select(".notice") == []


def test_a_downloaded_model_is_versioned_data_that_can_be_uploaded(client, rows, teacher, work):
    body = client.get(f"/projects/{teacher.pk}/model.json").getvalue()
    assert json.loads(body)["version"] == 2
    client.post(
        "/projects/apply/", {"model": SimpleUploadedFile("m.json", body), "paste": as_catalogue(MORE)}
    )
    work()
    assert rows(Project.objects.latest("pk")) == MORE


@pytest.mark.parametrize(("body", "cause"), [(None, "Choose a model"), (b"{}", "not a WebExtract model")])
def test_a_file_that_is_no_model_makes_no_project(client, body, cause):
    fields = {"paste": as_catalogue(MORE)} | ({"model": SimpleUploadedFile("m.json", body)} if body else {})
    assert cause in client.post("/projects/apply/", fields).text
    assert not Project.objects.exists()


def test_a_changed_site_gets_a_warning(pupil, refresh, site, view):
    items = "".join(f"<li><b>{name}</b> by <i>{maker}</i></li>" for name, maker, _ in MORE)
    site.page("/more", f"<h1>Catalogue</h1><ul>{items}</ul>")
    refresh(pupil)
    (warning,) = view(pupil).select(".notice")
    assert "may no longer fit" in warning.text


def test_the_model_stays_through_edits_corrections_and_copies(client, edit, pupil, rows, work):
    edit(pupil, columns=COLUMNS, examples=EXAMPLES, name="Renamed")
    work()
    row, column = Row.objects.filter(run=pupil.runs.first())[0], pupil.columns.last()
    fields = {"act": "override", "row": row.pk, "column": column.pk, "value": "1"}
    client.post(f"/projects/{pupil.pk}/correct/", fields)
    file = client.get(f"/projects/{pupil.pk}/export/").getvalue()
    client.post("/projects/import/", {"file": SimpleUploadedFile("p.webextract", file)})
    work()
    for project in (pupil, Project.objects.latest("pk")):
        assert project.runs.first().is_applied
        assert rows(project) == [[*MORE[0][:2], "1"], *MORE[1:]]


def test_rules_apply_to_the_models_reading_in_a_copy_too(client, pupil, rows, work):
    def write(text):
        pupil.refresh_from_db()
        client.post(f"/projects/{pupil.pk}/rules/change/", {"act": "write", "text": text, "was": pupil.rules})
        work()

    write("price matches /[0-9]{2}[.][0-9]+/\nsoft: product comes before maker\nsoft 0.1: maker has 1 word")
    client.post(f"/projects/{pupil.pk}/duplicate/")
    work()
    for project in (pupil, Project.objects.latest("pk")):
        table = project.runs.first()
        assert table.is_applied
        assert rows(project) == [[*row[:2], "" if row[2] == "140.00" else row[2]] for row in MORE]
        hard, learned, given = table.rule_reports
        assert (hard["changed"], given["penalty"], len(given["violations"])) == (1, 0.1, len(MORE))
        assert 2 < learned["penalty"] < 4
    assert json.loads(client.get(f"/projects/{pupil.pk}/model.json").getvalue())["rules"] == table.rules
    write("")
    assert (pupil.runs.first().is_applied, rows(pupil)) == (True, MORE)


def test_a_model_that_a_rule_set_aside_in_an_earlier_release_stays_so(client, pupil):
    Project.objects.filter(pk=pupil.pk).update(rules="price appears")
    client.post(f"/projects/{pupil.pk}/rules/change/", {"act": "accept", "text": "maker appears"})
    assert (pupil.runs.first().cause, pupil.runs.first().is_applied) == ("rules", False)


def test_with_other_examples_the_project_is_trained(edit, pupil, rows, work):
    edit(pupil, columns=COLUMNS, examples=MORE[:3])
    work()
    assert (pupil.runs.first().method, rows(pupil)) == ("auto", MORE)


def test_a_failed_saving_says_why_and_can_be_tried_again(client, create_shop, monkeypatch, site, view, work):
    project = create_shop(site.page("/first", as_catalogue(PRODUCTS)))
    with monkeypatch.context() as patch:
        patch.setattr("extraction.saved.file.MAX_MODEL_BYTES", 10)
        client.post(f"/projects/{project.pk}/model/", {"act": "save"})
        work()
    assert "may have at most" in view(project, "model/").text
    assert project.runs.first().state == "done"
    client.post(f"/projects/{project.pk}/model/", {"act": "save"})
    work()
    assert "Download the model" in view(project, "model/").text
