"""A list behind a button, in a project."""

from tests.support.processes import find_program
from tests.support.scripted import BESIDE_A_SERVED_LIST, load_more
from tests.support.shop import PRODUCTS, serve_page


def test_running_again_once_the_browser_is_there_and_raising_the_cap_bring_the_rest(
    client, create_shop, monkeypatch, rows, site, view, work
):
    find_program("chromium", "chromium-browser", "google-chrome")
    with monkeypatch.context() as patch:
        patch.setattr("extraction.fetch.chromium.find_spec", lambda name: None)
        project = create_shop(serve_page(site, "/shop", load_more()), max_pages=2)
    assert rows(project) == PRODUCTS[:4]

    client.post(f"/projects/{project.pk}/run/")
    work()
    assert (rows(project), project.sources.get().ending) == (PRODUCTS[:8], "cap")
    notice = view(project).select_one("#cut-short")
    assert "goes on behind a button or further down" in notice.text
    assert notice.select_one("[name=max_pages]")
    assert "2 pages read. That is the cap." in " ".join(view(project, "sources/").text.split())
    run = client.get(f"/api/projects/{project.pk}/runs/{project.runs.first().pk}").json()
    assert [run["sources"][0][key] for key in ("is_cut_short", "page_count")] == [True, 2]

    client.post(f"/projects/{project.pk}/renew/{project.sources.get().pk}/", {"max_pages": 3})
    work()
    assert (rows(project), project.sources.get().ending) == (PRODUCTS, "last")
    assert not view(project).select("#cut-short")


def test_a_list_beside_a_served_one_is_rendered_once_the_browser_is_there(
    client, create_shop, monkeypatch, rows, site, work
):
    find_program("chromium", "chromium-browser", "google-chrome")
    with monkeypatch.context() as patch:
        patch.setattr("extraction.fetch.chromium.find_spec", lambda name: None)
        project = create_shop(serve_page(site, "/shop", BESIDE_A_SERVED_LIST))
    cause = project.runs.first().sources.get().error
    assert cause.startswith("Scripts may build its list. The browser for rendering is missing.")

    client.post(f"/projects/{project.pk}/run/")
    work()
    assert rows(project) == PRODUCTS
