"""A list behind a button, in a project."""

from tests.support.processes import find_program
from tests.support.scripted import load_more
from tests.support.shop import PRODUCTS, serve_page


def test_running_again_once_the_browser_is_there_and_raising_the_cap_bring_the_rest(
    client, create_shop, monkeypatch, rows, site, work
):
    find_program("chromium", "chromium-browser", "google-chrome")
    with monkeypatch.context() as patch:
        patch.setattr("extraction.fetch.chromium.find_spec", lambda name: None)
        project = create_shop(serve_page(site, "/shop", load_more()), max_pages=2)
    assert rows(project) == PRODUCTS[:4]

    client.post(f"/projects/{project.pk}/run/")
    work()
    assert (rows(project), project.sources.get().ending) == (PRODUCTS[:8], "cap")

    client.post(f"/projects/{project.pk}/renew/{project.sources.get().pk}/", {"max_pages": 3})
    work()
    assert (rows(project), project.sources.get().ending) == (PRODUCTS, "last")
