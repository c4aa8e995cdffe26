"""What a user sees of a run, with its tasks run in the test's own process."""

from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.pages import load_page, storage
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table, csv_rows, serve_both
from webextract.projects.models import Cell, Project, Record, Snapshot


def download(client, project):
    return csv_rows(client.get(f"/projects/{project.pk}/table.csv").getvalue())


def test_two_pages_make_one_table(client, project):
    assert download(client, project) == [COLUMNS, *NOVELS]


def test_the_sample_runs_offline_and_learns_the_page_that_has_no_example(client, work):
    client.post("/projects/sample/")
    work()
    project = Project.objects.get()
    book_club = project.runs.get().sources.get(name="book-club.txt")
    assert book_club.examples_found == []
    _, *rows = download(client, project)
    assert ["Silas Marner", "George Eliot", "1861"] in rows
    assert [row for row in rows if not (all(row) and row[2].isdecimal())] == []
    assert len(rows) == len({title for title, _, _ in rows}) == 47


def test_progress_shows_until_the_run_ends(client, create, site, view, work):
    project = create(serve_both(site))
    assert view(project).select_one(".progress [aria-current]").text == "Read the sources"
    assert site.url("/list") in client.get(f"/projects/{project.pk}/progress/").text
    work()
    assert client.get(f"/projects/{project.pk}/progress/")["HX-Refresh"] == "true"
    assert not view(project).select(".progress")


def test_each_failed_source_is_named_with_its_cause_and_the_rest_make_the_table(
    client, create, site, view, work
):
    causes = {
        site.url("/gone"): "404",
        site.page("/closed", status=403): "403",
        site.page("/prose", "<p>Nothing but this."): "No list",
        site.page("/private", as_list(NOVELS)): "robots.txt",
    }
    site.page("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
    project = create([*causes, *serve_both(site)], uploads=SimpleUploadedFile("scan.pdf", b"%PDF-1.7\0\0"))
    work()
    shown = {card.h2.text.strip(): card.text for card in view(project, "sources/").select(".sources > li")}
    for name, cause in (causes | {"scan.pdf": "PDF"}).items():
        assert cause in shown[name]
    assert "5 of 7 sources gave nothing" in view(project).text
    assert download(client, project) == [COLUMNS, *NOVELS]


def test_a_private_address_is_refused_unless_allowed(create, settings, site, view, work):
    settings.ALLOWED_NETWORKS = ()
    project = create(serve_both(site))
    work()
    assert "WEBEXTRACT_ALLOWED_NETWORKS" in view(project).text
    assert site.requests == []


def test_examples_that_match_nothing_say_so_and_the_last_table_stays(client, edit, project, view, work):
    edit(project, examples=[["Zanzibar Quarry", "Xavier Quixley", "3333"]])
    work()
    page = view(project)
    notice = page.select_one(".notice.bad").text
    assert "made no table" in notice
    assert project.runs.first().notes[0] in notice
    assert "This is the previous table" in page.text
    assert download(client, project) == [COLUMNS, *NOVELS]


def test_a_new_run_fetches_only_what_failed_or_is_new(client, create, edit, site, work):
    urls = [site.page("/list", as_list(NOVELS[:6])), site.url("/late")]
    project = create(urls)
    work()
    site.requests.clear()
    site.page("/late", as_table(NOVELS[1:7]))
    edit(project, urls=[*urls, site.page("/new", as_table(NOVELS[2:]))])
    work()
    assert set(site.paths) - {"/robots.txt"} == {"/late", "/new"}
    assert download(client, project) == [COLUMNS, *NOVELS]


def test_every_page_is_fetched_again_on_request(client, edit, project, site, work):
    site.page("/table", as_table(NOVELS[1:7]))
    edit(project, refetch="on")
    work()
    assert download(client, project) == [COLUMNS, *NOVELS[:7]]


def test_a_page_that_failed_on_a_refetch_is_tried_again(client, edit, project, site, work):
    site.page("/table", status=503)
    edit(project, refetch="on")
    work()
    site.page("/table", as_table(NOVELS[1:7]))
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert download(client, project) == [COLUMNS, *NOVELS[:7]]


def test_a_cache_of_another_version_is_rebuilt_from_the_snapshot(client, monkeypatch, project, site, work):
    monkeypatch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
    site.requests.clear()
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert project.runs.first().row_count == len(NOVELS)
    assert all(load_page(bytes(snapshot.page)) for snapshot in Snapshot.objects.all())
    assert site.requests == []


def test_a_table_keeps_its_own_columns_until_the_next_one_is_made(client, edit, project, work):
    edit(project, columns=["Book", "Writer"], examples=[example[:2] for example in EXAMPLES])
    assert download(client, project) == [COLUMNS, *NOVELS]
    work()
    assert download(client, project) == [["Book", "Writer"], *(novel[:2] for novel in NOVELS)]


def test_deleting_asks_first_and_leaves_nothing(client, project):
    assert "cannot be undone" in client.get(f"/projects/{project.pk}/delete/").text
    assert Project.objects.exists()
    client.post(f"/projects/{project.pk}/delete/")
    assert not any(model.objects.exists() for model in (Project, Snapshot, Record, Cell))
