import io
import re
from argparse import Namespace
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from tests.accounts.conftest import PASSWORD
from webextract.accounts import throttling
from webextract.accounts.models import Attempt, Token
from webextract.cli import user as user_command


def sign_in(password=PASSWORD, username="ada", address="203.0.113.1", query=""):
    return Client().post(
        f"/sign-in/{query}", {"username": username, "password": password}, REMOTE_ADDR=address
    )


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/account/", "/account/"), ("//other.test/", "/"), ("https://other.test", "/"), ("edit", "/")],
)
def test_signing_in_leads_on_only_within_the_site(ada, wanted, reached):
    assert sign_in(query=f"?next={wanted}").url == reached


def test_guessing_is_stopped_for_a_while_even_with_the_right_password(ada):
    for name in ("ada", "ADA", " ada", "Ada", "\N{FULLWIDTH LATIN CAPITAL LETTER A}da"):
        assert "is wrong" in sign_in("guess", name).text
    assert sign_in().status_code == 429
    assert sign_in(address="203.0.113.2").status_code == 302
    Attempt.objects.update(made_at=F("made_at") - timedelta(minutes=throttling.WINDOW_MINUTES))
    assert sign_in().status_code == 302


def test_guessing_from_many_places_or_at_many_users_is_stopped(ada, ben):
    for number in range(throttling.TRIES_AT_ONE_USER):
        sign_in("guess", address=f"198.51.100.{number}")
    assert sign_in().status_code == 429
    for number in range(throttling.TRIES_FROM_ONE_ADDRESS):
        sign_in("guess", f"user{number}", f"2001:db8::{number}")
    assert sign_in(username="ben", address="2001:db8::ffff").status_code == 429


def test_a_token_is_shown_once_stored_hashed_and_revoked(ada):
    (secret,) = re.findall(r"wx_[\w-]+", ada.post("/account/", {"act": "token", "name": "Script"}).text)
    assert secret not in ada.get("/account/").text + str(Token.objects.values().get())
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/projects").status_code == 200
    assert script.get("/account/").status_code == 302
    ada.post("/account/", {"act": "revoke", "token": Token.objects.get().digest})
    assert script.get("/api/projects").status_code == 401


def test_a_user_who_is_shut_out_loses_session_and_token(ada):
    (secret,) = re.findall(r"wx_[\w-]+", ada.post("/account/", {"act": "token"}).text)
    ada.user.is_active = False
    ada.user.save()
    assert ada.get("/api/projects").status_code == 401
    assert Client(headers={"Authorization": f"Bearer {secret}"}).get("/api/projects").status_code == 401


def test_a_new_password_needs_the_old_one_and_signs_other_browsers_out(ada):
    other = Client()
    other.force_login(ada.user)
    fields = {"act": "password", "new_password1": "pear tree 77", "new_password2": "pear tree 77"}
    assert "incorrectly" in ada.post("/account/", fields | {"old_password": "guess"}).text
    assert "It is changed" in ada.post("/account/", fields | {"old_password": PASSWORD}).text
    assert (ada.get("/").status_code, other.get("/").status_code) == (200, 302)
    ada.post("/sign-out/")
    assert ada.get("/").status_code == 302


def test_a_sign_in_voids_the_old_csrf_token_and_no_other_site_can_use_the_new_one(ada):
    browser = Client(enforce_csrf_checks=True)
    old = browser.get("/sign-in/").cookies["webextract_csrf"].value
    browser.post("/sign-in/", {"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": old})
    new = browser.cookies["webextract_csrf"].value
    tries = [(old, "http://testserver"), (new, "http://other.test"), (new, "http://testserver")]
    answers = [browser.post("/account/", headers={"X-CSRFToken": t, "Origin": o}) for t, o in tries]
    assert [answer.status_code for answer in answers] == [403, 403, 200]


@pytest.mark.parametrize("header", [{"HX-Request": "true"}, {"X-Requested-With": "fetch"}])
def test_a_signed_out_pages_script_is_not_led_away_from_its_form(header):
    assert "from another tab" in Client().get("/", headers=header).text


def test_another_sites_page_cannot_use_the_session(ada):
    assert ada.post("/api/projects", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_letting_a_user_back_in_revives_no_session_or_token(ada, ben):
    ada.post("/account/", {"act": "token"})
    ben.post("/account/", {"act": "token"})
    ada.user.is_active = False
    ada.user.save()
    ada.user.is_active = True
    ada.user.save()
    assert (ada.get("/").status_code, ben.get("/").status_code) == (302, 200)
    assert Token.objects.get().user == ben.user


def test_the_user_command_lets_a_user_back_in(monkeypatch, signed_in):
    signed_in("ada", is_active=False)
    monkeypatch.setattr("sys.stdin", io.StringIO("pear tree 77"))
    user_command.run(Namespace(name="Ada", admin=False))
    assert sign_in("pear tree 77").status_code == 302


def test_the_case_of_a_name_counts_nowhere(ben, signed_in):
    root, emile = signed_in("root", is_superuser=True), signed_in("émile").user
    assert sign_in(username="ÉMILE").status_code == 302
    new = {"username": "Émile", "password1": PASSWORD, "password2": PASSWORD, "is_active": "on"}
    for path in ("add", f"{ben.user.pk}/change"):
        assert "named “émile” already" in root.post(f"/admin/auth/user/{path}/", new).text
    assert root.post(f"/admin/auth/user/{emile.pk}/change/", new).status_code == 302


def test_of_two_stored_names_that_differ_in_case_the_exact_one_is_meant(ada, ben, create, signed_in):
    other, project = signed_in("Ben").user, create(ada)
    for name in ("ben", "Ben"):
        ada.post(f"/projects/{project.pk}/share/", {"username": name, "role": "view"})
    ada.delete(f"/api/projects/{project.pk}/members/ben")
    assert project.memberships.get().user == other
