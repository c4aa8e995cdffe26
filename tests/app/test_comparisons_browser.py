"""Methods compared in Chromium, by the embedded worker."""

from playwright.sync_api import expect

from tests.support.browser import PATIENCE, assert_accessible, start_project
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, serve_both


def test_the_results_arrive_without_a_reload(page, site, tmp_path):
    start_project(page, [COLUMNS, *EXAMPLES], serve_both(site))
    (tmp_path / "right.csv").write_text("\n".join(map(",".join, [COLUMNS, *NOVELS])), "utf-8")
    page.goto("/admin/projects/project/")
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("The whole table").set_input_files(tmp_path / "right.csv")
    page.get_by_role("button", name="Attach the file").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#results:not([hx-get]) svg")).to_contain_text("clique", timeout=PATIENCE)
    assert_accessible(page)
