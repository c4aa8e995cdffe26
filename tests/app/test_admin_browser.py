"""The admin and the API's documentation, on a new data folder, under the Content-Security-Policy."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from webextract.api.corrections import NewCorrection


def test_a_project_is_made_from_the_docs_page_and_managed_in_the_admin(page):
    page.goto("/api/docs")
    page.get_by_text("Create Project", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")

    page.get_by_role("link", name="Back to WebExtract").click()
    expect(page.get_by_role("link", name="Novels")).to_be_visible()

    page.goto("/admin/")
    page.get_by_role("link", name="1 project").click()
    page.locator("#action-toggle").check()
    page.get_by_label("Action:").select_option("rerun")
    page.get_by_role("button", name="Go").click()
    expect(page.get_by_text("Started 1 run.")).to_be_visible()
    assert_accessible(page)
    for name in ("Sources", "Snapshots", "Runs"):
        page.get_by_label("Datasets").get_by_role("link", name=name).click()
        page.locator("#result_list tbody th a").first.click()
        expect(page.get_by_role("link", name="Novels")).to_be_visible()


def test_the_list_of_projects_fits_a_small_screen(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/")
    page.request.post("/api/projects", data={"name": "A project with a name of the usual length"})

    page.goto("/admin/projects/project/")
    page.locator(".field-owner").first.evaluate("cell => cell.textContent = 'a.rather.long.user.name'")

    expect(page.get_by_role("link", name="Compare").first).to_be_in_viewport(ratio=1)
    assert page.locator(".results").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_sample_correction_of_the_docs_page_is_a_valid_one():
    sample = NewCorrection.model_json_schema()["example"]

    assert NewCorrection.model_validate(sample).root.kind == "override"
