"""Changing a password, and the link that resets one."""

import pytest
from click.testing import CliRunner
from django.test import Client

from config.cli import account as cli
from players.common import rates
from players.models import Account
from players.services.accounts import create_account
from tests.pages.reading import Page, read, send
from tests.support.api import ok

OLD, NEW = "the old passphrase", {"password": "the new passphrase", "again": "the new passphrase"}


@pytest.fixture(autouse=True)
def ada(db, monkeypatch):
    monkeypatch.setattr(cli, "migrate", lambda: None)
    return create_account("Ada", OLD)


def reset(*arguments):
    return CliRunner().invoke(cli.account, ["reset", *arguments])


def has_password(password):
    return Account.objects.get(username="Ada").check_password(password)


def test_a_change_needs_the_old_one_and_ends_other_sessions_but_no_key(browsing, anyone, ada):
    here, elsewhere = browsing("Ada"), browsing("Ada")
    assert "not your password" in send(here, "/account/password/", old="guess", **NEW).text
    assert has_password(OLD)

    send(here, "/account/password/", old=OLD, **NEW)

    assert has_password(NEW["password"])
    assert [each.get("/account/").status_code for each in (here, elsewhere)] == [200, 302]
    ok(anyone.using(ada.secret).get("keys/"))


def test_guessing_the_old_one_is_limited(browsing, settings):
    settings.LIMITS = settings.LIMITS | {"FAILED_LOGINS": 1}
    client = browsing("Ada")
    send(client, "/account/password/", old="guess", **NEW)
    assert "failed sign-ins" in send(client, "/account/password/", old=OLD, **NEW).text


def test_a_link_works_once_and_is_logged(browsing):
    link = reset("ada", "--url", "https://cards.example/").stdout.strip()
    path, client = link.removeprefix("https://cards.example"), browsing()
    assert "too short" in send(client, path, password="a", again="a").text

    assert "Your players and keys" in send(client, path, **NEW).text

    assert (has_password(NEW["password"]), browsing().get(path).status_code) == (True, 404)
    log = Account.objects.get().log.order_by("pk").values_list("action", "actor__username")
    assert list(log) == [("create", None), ("reset_link", None), ("set_password", "Ada")]


def test_a_link_that_is_old_altered_or_for_an_inactive_account_does_not_work(browsing, settings):
    path = reset("ada").stdout.strip().removeprefix("http://localhost:8000")
    other = create_account("other", OLD).stored.account
    assert browsing().get(path).status_code == 200
    assert browsing().get(f"/reset/{other.pk}/{path.split('/')[3]}/").status_code == 404
    Account.objects.update(is_active=False)
    assert browsing().get(path).status_code == 404
    assert "is deactivated" in reset("ada").stderr
    Account.objects.update(is_active=True)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert browsing().get(path).status_code == 404
    assert "no account named 'nobody'" in reset("nobody").stderr


@pytest.mark.parametrize("path", ["/sign-in/", "/admin/login/"])
def test_sign_in_says_whom_to_ask(browsing, settings, path):
    settings.CONTACT = "Ms Berg, in room 12,"
    assert "Ask Ms Berg, in room 12, for a link" in read(browsing(), path).text


@pytest.mark.parametrize(
    ("password", "cause"),
    [
        ("password1", "too common"),
        ("80417365902", "numeric"),
        ("lovelace1", "too similar"),
    ],
)
def test_forms_refuse_a_weak_password_that_the_api_still_takes(anyone, settings, password, cause):
    settings.OPEN_SIGNUP, fields = True, {"username": "lovelace", "password": password}
    assert cause in send(Client(), "/sign-up/", **fields, again=password).text
    assert anyone.post("accounts/", **fields).status_code == 201
    (client := Client()).login(**fields)
    assert cause in send(client, "/account/password/", **fields, old=password, again=password).text


def test_a_reset_ends_the_lock_on_signing_in_but_guesses_are_still_limited(
    browsing, settings, monkeypatch
):
    monkeypatch.setattr(rates, "now", lambda: 0)
    settings.LIMITS = settings.LIMITS | {"FAILED_LOGINS": 1}

    def sign_in(password, address="127.0.0.1"):
        fields = {"username": "ada", "password": password}
        return browsing(REMOTE_ADDR=address).post("/sign-in/", fields).status_code

    assert [sign_in("guess", f"127.0.0.{n}") for n in range(1, 11)] == [200] * 10
    assert (sign_in(OLD), sign_in(OLD, "127.0.0.11")) == (429, 429)

    send(browsing(), reset("ada").stdout.strip().removeprefix("http://localhost:8000"), **NEW)

    assert [sign_in(each) for each in (NEW["password"], OLD, NEW["password"])] == [302, 200, 429]


@pytest.mark.parametrize("is_used", [True, False])
def test_signing_in_from_a_reset_link_leads_to_the_home_page(browsing, is_used):
    path, client = reset("ada").stdout.strip().removeprefix("http://localhost:8000"), browsing()
    if is_used:
        send(browsing(), path, **NEW)
    links = Page(client.get(path), 404 if is_used else 200).values_of("href")
    (sign_in,) = (link for link in links if link.startswith("/sign-in/"))

    password = NEW["password"] if is_used else OLD
    assert client.post(sign_in, {"username": "ada", "password": password}).url == "/"
