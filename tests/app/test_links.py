"""Links and images as columns, from a site behind a redirect."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_cards
from webextract.projects.models import Project, Record


@pytest.fixture
def shop(create_shop, site):
    return create_shop(serve_cards(site))


@pytest.fixture
def link(client, work):
    def link(project, name, act="add"):
        column = project.columns.get(name=name)
        answer = client.post(f"/projects/{project.pk}/columns/{column.pk}/link/", {"act": act}).json()
        work()
        return answer

    return link


@pytest.fixture
def pictured(create, site, work):
    examples = [[*row, site.url(f"/pictures/{n}.jpg")] for n, row in enumerate(EXAMPLES)]
    project = create([serve_cards(site)], [*COLUMNS, "Picture"], examples)
    work()
    return project


def with_links(site):
    return [[row[0], site.url(f"/new/items/{n}"), *row[1:]] for n, row in enumerate(PRODUCTS)]


def test_one_click_adds_a_columns_links_and_another_removes_them(shop, link, rows, site):
    asked = len(site.requests)
    assert link(shop, "Product") == {}
    assert rows(shop) == with_links(site)
    assert "already" in link(shop, "Product")["error"]
    assert "already" in link(shop, "Product link")["error"]
    assert "not the link" in link(shop, "Maker", "remove")["error"]
    assert link(shop, "Product link", "remove") == {}
    assert rows(shop) == PRODUCTS
    assert len(site.requests) == asked


def test_a_link_column_survives_the_form_a_copy_and_a_project_file(
    client, shop, link, edit, rows, site, work
):
    link(shop, "Product")
    examples = [[row[0], "", *row[1:]] for row in EXAMPLES]
    edit(shop, columns=["Name", "Page", "Maker", "Price"], examples=examples)
    client.post(f"/projects/{shop.pk}/duplicate/")
    file = client.get(f"/projects/{shop.pk}/export/").getvalue()
    client.post("/projects/import/", {"file": SimpleUploadedFile("shop.webextract", file)})
    work()
    assert [rows(project) for project in Project.objects.all()] == [with_links(site)] * 3


def test_a_link_column_goes_with_its_text_column(shop, link, edit, rows, work):
    link(shop, "Product")
    ids = [column.pk for column in shop.columns.all()][1:]
    edit(shop, columns=["Page", "Maker", "Price"], column_id=ids, examples=[["", *r[1:]] for r in EXAMPLES])
    work()
    assert rows(shop) == [row[1:] for row in PRODUCTS]


def test_an_example_teaches_lazy_images_which_the_page_does_not_load(pictured, rows, site, view):
    assert [row[-1] for row in rows(pictured)] == [site.url(f"/pictures/{n}.jpg") for n in range(12)]
    assert view(pictured).select("#table img") == []
    assert "Picture" not in view(pictured, "rules/").select_one("#column").text


def test_accepting_a_record_keeps_its_image_and_choosing_changes_it(client, pictured, rows, site, view, work):
    def correct(**fields):
        record = Record.objects.filter(source__run=pictured.runs.first())[5]
        answer = client.post(f"/projects/{pictured.pk}/correct/", {"record": record.pk, **fields}).json()
        work()
        return answer

    column = pictured.columns.last().pk
    assert correct(act="answer") == {}
    assert rows(pictured)[5][-1] == site.url("/pictures/5.jpg")
    assert "no link or image" in correct(act="address", column=column, value="http://other.test/")["error"]
    assert "holds addresses" in correct(act="reread", span=f"{column}:0:4")["error"]
    assert correct(act="address", column=column, value="") == {}
    assert [bool(row[-1]) for row in rows(pictured)] == [n != 5 for n in range(12)]


@pytest.mark.parametrize("href", ["mailto:a{}@shop.test", "ftp://shop.test/{}", "javascript:go({})"])
def test_only_web_links_are_clickable(create_shop, link, site, view, evidence, href):
    project = create_shop(serve_cards(site, href=href))
    link(project, "Product")
    link(project, "Maker")
    cells = view(project).select("#table tbody tr:first-child td[data-column]")
    assert [[a["href"] for a in cell.select("a")] for cell in cells] == [
        [],
        [],
        [],
        [site.url("/makers/0")],
        [],
    ]
    assert evidence(project, cells[1]).select("h2 a") == []


def test_two_sites_own_links_are_no_dispute(create_shop, link, site, view):
    other = serve_cards(site, "/other", href="https://other.test/{}")
    project = create_shop(serve_cards(site), other)
    link(project, "Product")
    assert project.runs.first().row_count == len(PRODUCTS)
    assert view(project).select("#table .disputed") == []
