import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.test import Client

from tests.accounts.test_signing_in import sign_in
from webextract.projects.models import Webhook
from webextract.projects.refresh.webhooks import set_webhook


@pytest.fixture
def root(signed_in):
    return signed_in("root", is_superuser=True)


def test_giving_a_project_ends_its_feed_and_its_webhook_and_says_so(root, ada, ben, create, work):
    project = create(ada)
    work()
    feed = ada.post(f"/api/projects/{project.pk}/feed").json()["url"]
    set_webhook(project, "https://hooks.test/ada")
    assert Client().get(feed).status_code == 200

    fields = {"action": "set_owner", "owner": "ben", "_selected_action": [project.pk]}
    page = root.post("/admin/projects/project/", fields, follow=True)

    assert "Gave 1 project to ben. Revoked 1 feed and 1 webhook" in page.text
    assert Client().get(feed).status_code == 404
    assert not Webhook.objects.exists()


@pytest.mark.parametrize("kept", [{"is_active": "on"}, {"is_superuser": "on"}])
def test_the_last_administrator_cannot_step_down(root, signed_in, kept):
    path, fields = f"/admin/auth/user/{root.user.pk}/", {"username": "root", **kept}
    signed_in("gone", is_superuser=True, is_active=False)

    assert "the last administrator" in root.post(f"{path}change/", fields).text
    assert root.post(f"{path}delete/", {"post": "yes"}).status_code == 403
    assert User.objects.filter(username="root", is_active=True, is_superuser=True).exists()
    signed_in("other", is_superuser=True)
    assert root.post(f"{path}change/", fields).status_code == 302


def test_a_new_password_lifts_the_block_on_signing_in(root, ada):
    for _ in range(5):
        sign_in("a guess")
    assert sign_in().status_code == 429
    ada.user.save()
    assert sign_in().status_code == 429

    new = "medlar stile 52"
    root.post(f"/admin/auth/user/{ada.user.pk}/password/", {"password1": new, "password2": new})

    assert sign_in(new).status_code == 302


def test_an_administrator_is_shown_whose_project_it_is(root, ada, create):
    address = create(ada).get_absolute_url()

    def heading(client):
        return BeautifulSoup(client.get(address).text, "lxml").select_one("#heading").text

    assert "owned by ada" in heading(root)
    assert "owned by" not in heading(ada)


def test_users_are_searched_by_name_in_any_case(root, signed_in):
    signed_in("Émile")

    page = BeautifulSoup(root.get("/admin/auth/user/", {"q": "éMI"}).text, "lxml")

    assert page.select_one("label[for=searchbar]").text == "Search by name"
    assert [link.text for link in page.select("#result_list tbody th")] == ["Émile"]


def test_projects_are_searched_in_any_case_and_without_accents(root, create):
    create(root, name="Über Romane")
    create(root, name="Novels")

    for query in ("über", "UBER ROM"):
        assert [own["name"] for own in root.get("/api/projects", {"q": query}).json()["items"]] == [
            "Über Romane"
        ]
    assert "Über Romane" in root.get("/admin/projects/project/", {"q": "über"}).text
