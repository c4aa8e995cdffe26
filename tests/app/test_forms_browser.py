"""What holds for every form and menu, in Chromium: on a slow line, signed out, and on a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.servers.installation import Installation
from tests.support.browser import assert_accessible, cell, learn, shown_rows, wait_for_table
from tests.support.novels import csv_rows

PASSWORD = "quince ladder 41"
PHONE = {"width": 375, "height": 667}
# A person's second click, which may come while the first one's page is still on its way.
SUBMIT_AGAIN = """button => addEventListener(
  "beforeunload", () => setTimeout(() => ((button.disabled = false), button.click())), { once: true })"""
END_A_FIRST_RUN_ON_LEAVING = """() => addEventListener("beforeunload", () => {
  document.querySelector("[data-shape]").dataset.shape = "with no table yet";
  document.dispatchEvent(new Event("run-ended"));
}, { once: true })"""


@pytest.fixture(scope="module")
def installation(browser):
    with Installation("embedded", has_accounts=True) as installation:
        installation.shell(
            "from django.contrib.auth.models import User\n"
            f"User.objects.create_user('ada', password='{PASSWORD}')"
        )
        yield installation


@pytest.fixture
def page(browser, installation):
    """Signed in, with no project. A console error fails the test, but for that of a refused request."""
    problems = []
    with browser.new_context(base_url=installation.url, permissions=["clipboard-read"]) as context:
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(error.error.message))
        page = context.new_page()
        sign_in(page)
        for project in projects(page):
            page.request.delete(f"/api/projects/{project['id']}")
        page.reload()
        yield page
        assert [problem for problem in problems if "403" not in problem] == []


def sign_in(page):
    page.goto("/sign-in/")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("link", name="Projects")).to_be_visible()
    page.wait_for_load_state()


def projects(page):
    return page.request.get("/api/projects").json()["items"]


def test_a_run_that_ends_meanwhile_does_not_stop_the_user_from_leaving(page):
    page.get_by_role("button", name="sample").click()
    wait_for_table(page)
    before, held = page.url, []
    page.route("**/duplicate/", lambda route: held.append(route))
    page.evaluate(END_A_FIRST_RUN_ON_LEAVING)
    page.get_by_title("More").first.click()
    with page.expect_request_finished(lambda request: request.url == before):
        page.get_by_role("button", name="Duplicate").click(no_wait_after=True)
    page.wait_for_timeout(500)
    held[0].continue_()
    page.wait_for_url(lambda url: url != before)


def test_a_form_is_sent_once_and_outlives_a_sign_in(page):
    def click_twice(button):
        before = page.url
        button.evaluate(SUBMIT_AGAIN)
        button.click()
        page.wait_for_url(lambda url: url != before)
        page.wait_for_load_state()

    def refused_and_signed_in(send):
        page.context.clear_cookies(name="webextract_session")
        send()
        expect(page.get_by_text("You are signed out")).to_be_visible()
        with page.context.new_page() as other:
            sign_in(other)

    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    click_twice(page.get_by_role("button", name="sample"))
    assert len(projects(page)) == 1
    page.get_by_title("More").first.click()
    click_twice(page.get_by_role("button", name="Duplicate"))
    assert len(projects(page)) == 2

    page.goto("/projects/new/")
    page.get_by_label("Project name").fill("Typed before")
    page.get_by_text("Paste a page").click()
    page.locator("#pastes textarea").fill("Ash, 1\nBirch, 2\nCedar, 3")
    save = page.get_by_role("button", name="Extract the table")
    refused_and_signed_in(save.click)
    click_twice(save)
    expect(page.get_by_role("heading", level=1)).to_have_text("Typed before")
    assert len(projects(page)) == 3
    network.detach()

    wait_for_table(page)
    project = page.url
    page.goto(f"{project}rules/")
    add = page.get_by_role("button", name="Add the rule")
    refused_and_signed_in(add.click)
    add.click()
    expect(page.get_by_role("heading", name="Your rules")).to_be_visible()

    page.goto(f"{project}share/")
    page.get_by_label("User’s name").fill("nobody")
    page.get_by_label("Can").select_option("edit")
    share = page.get_by_role("button", name="Share")
    refused_and_signed_in(share.click)
    page.go_back()
    share.click()
    expect(page.get_by_role("alert")).to_contain_text("nobody")
    expect(page.get_by_label("Can")).to_have_value("edit")


def test_on_a_phone_what_is_shown_is_in_sight_and_is_what_one_gets(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="sample").click()
    wait_for_table(page)
    project = page.url
    page.get_by_text("Download", exact=True).click()
    expect(page.get_by_text("an apostrophe")).to_be_visible()
    for search in ("stoker", "austen"):
        page.get_by_label("Search the table").fill(search)
        expect(page.locator("#table tbody tr").first).to_contain_text(search, ignore_case=True)
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        titles = [row[0] for row in csv_rows(Path(download.value.path()).read_bytes())[1:]]
        assert titles == [row[0] for row in shown_rows(page)]
    page.get_by_label("Only the").uncheck()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "Dracula" in Path(download.value.path()).read_text("utf-8")
    assert_accessible(page)
    page.keyboard.press("Escape")

    cell(page, "Emma").click()
    bar = learn(page, page.get_by_role("button", name="Confirm row").click).bounding_box()
    assert 0 <= bar["y"] < bar["y"] + bar["height"] <= page.locator("#evidence").bounding_box()["y"]

    page.goto(f"{project}rules/")
    with page.context.new_page() as other:
        other.goto(project)
        expect(other.locator("#learning .bar")).to_be_hidden()
    page.get_by_label("Rule", exact=True).select_option("pattern")
    page.locator("#pattern").fill("(")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The pattern is not valid")).to_be_in_viewport(ratio=1)

    page.goto("/account/")
    for box in page.locator("[type=password]").all():
        box.fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("entered incorrectly")).to_be_in_viewport(ratio=1)

    # A server without TLS gives its pages no clipboard API.
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.get_by_label("What it is for").fill("reports")
    page.get_by_role("button", name="Make a token").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("board.readText()") == page.get_by_label("Your new token").input_value()

    page.goto("/")
    with page.expect_response("**/?q=novels"):
        page.get_by_label("Search the projects").fill("novels")
    expect(page).to_have_url(project.partition("projects")[0] + "?q=novels")
    page.get_by_role("link", name="Classic novels").click()
    page.wait_for_url(project)
    page.go_back()
    expect(page.get_by_label("Search the projects")).to_have_value("novels")
