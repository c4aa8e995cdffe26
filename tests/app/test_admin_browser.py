"""The admin and the API's documentation, on a new data folder, under the Content-Security-Policy."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import environment, find_program, webextract_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with webextract_server(environment(tmp_path_factory.mktemp("data"))) as process:
        yield process


@pytest.fixture
def page(server):
    """A console error, or a request to another host, fails the test."""
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=program).new_page(base_url=server.url), []
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
        yield page
        assert problems == []


def test_a_project_is_made_from_the_docs_page_and_managed_in_the_admin(page):
    page.goto("/api/docs")
    page.get_by_text("Create Project", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")

    page.goto("/admin/")
    page.get_by_role("link", name="1 project").click()
    page.locator("#action-toggle").check()
    page.get_by_label("Action:").select_option("rerun")
    page.get_by_role("button", name="Go").click()
    expect(page.get_by_text("Started 1 run.")).to_be_visible()
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == []
    for name in ("Sources", "Snapshots", "Runs"):
        page.get_by_label("Datasets").get_by_role("link", name=name).click()
        page.locator("#result_list tbody th a").first.click()
        expect(page.get_by_role("link", name="Novels")).to_be_visible()
