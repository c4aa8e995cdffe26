import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.limits import MAX_COLUMNS, MAX_EXAMPLES, MAX_SOURCES
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, form_fields
from webextract.projects.models import Project

# No test here runs a job, so nothing is fetched.
URL = "https://lists.test/novels"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"urls": []}, "Give at least one source"),
        ({"urls": ["javascript:alert(1)"]}, "“javascript:alert(1)” cannot be used"),
        ({"urls": ["a list of novels"]}, "start with http:// or https://"),
        ({"urls": ["http://["]}, "not a valid URL"),
        ({"urls": [f"{URL}/{page}" for page in range(MAX_SOURCES + 1)]}, f"the limit is {MAX_SOURCES}"),
        ({"columns": ["Title", "", "Year"]}, "Every column needs a name"),
        ({"columns": ["Title", "title", "Year"]}, "Two columns are named"),
        ({"examples": [["", " ", ""]], "match_columns": "false"}, "at least one example row"),
        ({"examples": [EXAMPLES[0]] * (MAX_EXAMPLES + 1)}, f"the limit is {MAX_EXAMPLES}"),
        ({"name": "n" * 121}, "at most 120 characters"),
        ({"paste": "\0\1\2" * 100}, "Pasted page 1:"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(client, changes, message):
    response = client.post("/projects/new/", form_fields(**{"urls": [URL]} | changes))
    assert message in BeautifulSoup(response.text, "lxml").select_one("#verdict").text
    assert not Project.objects.exists()


def test_the_form_comes_back_as_it_was_typed(client):
    fields = form_fields(
        ["not an address"], examples=[["<b>", "", '"'], ["", "", ""]], paste=["one", "</textarea>"]
    )
    page = BeautifulSoup(client.post("/projects/new/", fields).text, "lxml")
    assert [field["value"] for field in page.select("[name=column_name]")] == COLUMNS
    assert [field["value"] for field in page.select("[name=cell]")] == ["<b>", "", '"', "", "", ""]
    assert [field.text for field in page.select("textarea")] == ["not an address", "one", "</textarea>"]
    assert page.select_one("[name=name]")["value"] == "Novels"


def test_blank_rows_and_columns_are_dropped_and_the_columns_name_the_project(create):
    project = create([URL], ["Title", "", "Year"], [["", "", ""], [" Emma ", "", "1815"]], name="")
    assert project.name == "Title, Year"
    assert project.runs.get().examples == [["Emma", "1815"]]


def test_the_largest_grid_is_accepted(create):
    columns = [f"Column {number}" for number in range(MAX_COLUMNS)]
    assert create([URL], columns, [columns] * MAX_EXAMPLES).examples.count() == MAX_EXAMPLES


def test_addresses_are_taken_as_people_paste_them(create):
    project = create(["  lists.test/a\r", "", f"{URL} http://lists.test/b", URL])
    assert [source.name for source in project.sources.all()] == [
        "https://lists.test/a",
        URL,
        "http://lists.test/b",
    ]


def test_a_column_keeps_its_identity_when_renamed_or_moved(create, edit):
    project = create([URL])
    title, author, year = (column.pk for column in project.columns.all())
    edit(project, columns=["Year", "Book", "Author"], column_id=[year, title, ""])
    assert list(project.columns.values_list("pk", "name")) == [
        (year, "Year"),
        (title, "Book"),
        (author, "Author"),
    ]


def test_a_column_of_another_project_cannot_be_taken(create, edit):
    project, other = create([URL]), create([URL])
    edit(project, columns=["A", "B", "C"], column_id=[column.pk for column in other.columns.all()])
    assert [column.name for column in other.columns.all()] == COLUMNS
    assert [column.name for column in project.columns.all()] == ["A", "B", "C"]


def test_the_key_is_stored_and_offered_again(create, edit, view):
    project = create([URL])
    title = project.columns.first()
    edit(project, key=[title.pk])
    assert project.runs.first().chosen_key == ("Title",)
    assert [box["value"] for box in view(project, "edit/").select("[name=key][checked]")] == [str(title.pk)]


def test_stored_pages_stay_until_they_are_removed(create, edit):
    page = as_list(NOVELS)
    project = create(uploads=SimpleUploadedFile("saved.html", page.encode()), paste=page)
    edit(project, paste=page, remove=[project.sources.get(name="saved.html").pk])
    assert [source.name for source in project.sources.all()] == ["Pasted page 1", "Pasted page 2"]


def test_a_stale_form_does_not_silently_overwrite(create, edit):
    project = create([URL])
    opened_at = project.revision
    edit(project, name="First tab")
    response = edit(project, name="Second tab", revision=opened_at)
    assert "saved from another tab" in response.text
    assert Project.objects.get().name == "First tab"

    offered = BeautifulSoup(response.text, "lxml").select_one("[name=revision]")["value"]
    edit(project, name="Second tab", revision=offered)
    assert Project.objects.get().name == "Second tab"


def test_an_examples_file_is_read_for_the_grid(client):
    response = client.post("/examples/", {"file": SimpleUploadedFile("a.csv", b"Title;Year\nEmma;1815\n")})
    assert response.json() == {"rows": [["Title", "Year"], ["Emma", "1815"]]}


def test_a_wrong_examples_file_is_named(client):
    response = client.post("/examples/", {"file": SimpleUploadedFile("a.pdf", b"%PDF-1.7")})
    assert response.json()["error"].startswith("a.pdf: ")
