"""A team's server, in Chromium."""

import pytest
from playwright.sync_api import expect

from benchmarks.servers.installation import Installation
from tests.support.browser import assert_accessible, cell, finished_table, learn, wait_for_table

PASSWORD = "quince ladder 41"


@pytest.fixture(scope="module")
def visit(browser):
    """Opens the first page, in a browser of its own."""
    with Installation("embedded", has_accounts=True) as installation:
        installation.shell(
            "from django.contrib.auth.models import User\n"
            f"for name in ('ada', 'ben'): User.objects.create_user(name, password='{PASSWORD}')"
        )

        def visit():
            page = browser.new_page(base_url=installation.url, reduced_motion="reduce")
            page.goto("/")
            return page

        yield visit


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_a_project_is_shared_to_view_and_then_to_edit(visit):
    ada, ben = visit(), visit()
    sign_in(ada, "ada", "a guess")
    expect(ada.get_by_role("alert")).to_contain_text("is wrong")
    assert_accessible(ada)
    sign_in(ada, "ada")
    ada.get_by_role("button", name="sample").click()
    wait_for_table(ada)
    address = ada.url
    sign_in(ben, "ben")
    expect(ben.get_by_role("link", name="ben")).to_be_visible()
    assert ben.goto(address).status == 404

    ada.get_by_role("link", name="Share").click()
    ada.get_by_label("User’s name").fill("ben")
    ada.get_by_role("button", name="Share").click()
    expect(ada.get_by_text("Can view")).to_be_visible()
    assert_accessible(ada)
    ben.goto(address)
    cell(ben, "Dracula").click()
    expect(ben.get_by_text("Read from 3 records")).to_be_visible()
    expect(ben.get_by_role("button", name="Confirm row")).to_be_hidden()
    assert ben.goto(f"{address}edit/").status == 403

    ada.get_by_role("button", name="Let edit").click()
    expect(ada.get_by_text("Can edit")).to_be_visible()
    ben.goto(address)
    cell(ben, "Dracula").click()
    learn(ben, ben.get_by_role("button", name="Reject row").click)
    ada.goto(address)
    assert "Dracula" not in [row[0] for row in finished_table(ada)]


def test_a_token_is_shown_once_and_revoked(visit):
    ada, script = visit(), visit().request
    sign_in(ada, "ada")
    ada.get_by_role("link", name="ada").click()
    ada.get_by_label("What it is for").fill("reports")
    ada.get_by_role("button", name="Make a token").click()
    token = ada.get_by_label("Your new token").input_value()
    assert_accessible(ada)
    headers = {"Authorization": f"Bearer {token}"}
    assert script.get("/api/projects", headers=headers).status == 200
    ada.reload()
    assert token not in ada.content()
    ada.get_by_role("button", name="Revoke reports").click()
    expect(ada.get_by_text("reports")).to_be_hidden()
    assert script.get("/api/projects", headers=headers).status == 401
    ada.get_by_role("button", name="Sign out").click()
    expect(ada.get_by_role("heading", name="Sign in")).to_be_visible()
