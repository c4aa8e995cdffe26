"""What a user sees of a run, with its tasks run in the test's own process."""

from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.pages import load_page, storage
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table, csv_rows, serve_both
from tests.support.prize import SHORTLISTED
from webextract.jobs import cache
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
    assert f"{site.port}/list" in client.get(f"/projects/{project.pk}/progress/").text
    work()
    assert client.get(f"/projects/{project.pk}/progress/")["HX-Trigger"] == '{"run-ended": {}}'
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
    cards = view(project, "sources/").select(".sources > li")
    shown = {card.h2.a["href"] if card.h2.a else card.h2.bdi.text: card.text for card in cards}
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
    edit(project, examples=[["Zanzibar Quarry", "Xavier Quixley", "3333"]], match_columns="false")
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


def test_a_page_that_failed_on_a_refetch_waits_for_a_refresh(client, edit, project, refresh, site, work):
    site.page("/table", status=503)
    edit(project, refetch="on")
    work()
    site.page("/table", as_table(NOVELS[1:7]))
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert download(client, project) == [COLUMNS, *NOVELS]
    refresh(project)
    assert download(client, project) == [COLUMNS, *NOVELS[:7]]


def test_a_cache_of_another_version_is_rebuilt_from_the_snapshot(client, monkeypatch, project, site, work):
    monkeypatch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
    cache.clear()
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


def test_a_cancelled_run_fetches_nothing_and_can_be_run_again(client, create, site, view, work):
    project = create(serve_both(site))
    client.post(f"/projects/{project.pk}/cancel/")
    work()
    assert site.requests == []
    assert "This run was cancelled" in view(project).text
    assert [badge.text for badge in view(project, "sources/").select(".sources .badge")] == ["Not read"] * 2
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert download(client, project) == [COLUMNS, *NOVELS]
    assert [badge.text for badge in view(project, "history/").select("tbody .badge")] == [
        "8 rows",
        "Cancelled",
    ]


def test_a_refused_source_can_be_tried_again_or_pasted(client, create, edit, site, view, work):
    project = create([site.page("/list", as_list(NOVELS[:6])), site.page("/closed", status=403)])
    work()
    renew = f"/projects/{project.pk}/renew/{project.sources.last().pk}/"
    client.post(renew)
    work()
    assert site.paths.count("/closed") == 2
    assert "Paste the page" in client.post(renew, {"paste": " "}).json()["error"]
    client.post(renew, {"paste": as_table(NOVELS[1:])})
    work()
    assert "pasted" in view(project, "sources/").select_one("#source-1 header").text
    edit(project, refetch="on")
    work()
    assert download(client, project) == [COLUMNS, *NOVELS]


def test_a_source_that_cannot_be_learned_asks_for_an_example(create, site, view, work):
    apart = site.page("/apart", as_table(SHORTLISTED))
    project = create([*serve_both(site), apart], match_columns="false")
    work()
    link = view(project, "sources/").find("a", string="Mark an example")
    assert "Waterland" in view(project, link["href"]).select_one("#rebuilt").text


def test_an_address_alone_leads_to_its_records(client, create, site, view, work):
    project = create([site.page("/list", as_list(NOVELS))], columns=[], examples=[], mark="1")
    work()
    records = view(project, client.get(project.get_absolute_url()).url).select("#rebuilt li")
    assert [record.text for record in records] == [f"{t} by {author} ({year})" for t, author, year in NOVELS]


def test_an_address_alone_that_fails_says_why(create, site, view, work):
    project = create([site.page("/closed", status=403)], columns=[], examples=[], mark="1")
    work()
    assert "No source gave a page" in view(project).text
    assert "403" in view(project, "sources/").text


def test_projects_are_found_by_name_column_or_source(create, view):
    first = create(["https://lists.test/prix"], name="Été")
    create(["https://lists.test/trees"], columns=["Species"], examples=[["Ash"]], name="Wood")

    def found(words):
        return [link.text for link in view(first, f"/?q={words}").select(".projects h2")]

    assert (found("ETE"), found("species"), found("lists prix"), found("oak")) == (
        ["Été"],
        ["Wood"],
        ["Été"],
        [],
    )


def test_deleting_asks_first_and_leaves_nothing(client, project):
    assert "cannot be undone" in client.get(f"/projects/{project.pk}/delete/").text
    assert Project.objects.exists()
    client.post(f"/projects/{project.pk}/delete/")
    assert not any(model.objects.exists() for model in (Project, Snapshot, Record, Cell))
