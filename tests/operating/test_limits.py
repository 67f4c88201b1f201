from uuid import uuid4

import pytest
from django.test import Client

from players.common import rates
from players.common.refusals import Throttled
from players.services.accounts import create_account
from tests.support.api import ok, refused
from tests.support.work import work


@pytest.fixture
def limit(settings, monkeypatch):
    """Lowers limits, and holds the rates' window still."""
    monkeypatch.setattr(rates, "now", lambda: 15.0)

    def limit(**lower):
        settings.LIMITS = settings.LIMITS | lower

    return limit


@pytest.mark.services
def test_uses_that_are_counted_together_each_meet_their_own_limit(limit):
    one, other = (rates.Rate("tries", str(uuid4()), most, 60) for most in (1, 2))
    refusals = rates.spend_together([one, other, one, other])
    assert [bool(refusal) for refusal in refusals] == [False, False, True, False]
    with pytest.raises(Throttled):
        other.spend()


def test_players(owner, rival, limit):
    limit(PLAYERS=2)
    assert "2 players" in refused(owner.post("players/", name="x"), 409, "limit_reached")["detail"]
    ok(rival.post("players/", name="x"), 201)


def test_open_matches(owner, limit):
    limit(OPEN_MATCHES=1)
    match = owner.new_match("north", None)
    refused(owner.post("matches/", game="lama", players=["north", None]), 409, "limit_reached")
    ok(owner.post(f"matches/{match['id']}/cancel/"))
    owner.new_match("north", None)


def test_queued_bot_work(owner, limit):
    limit(BOT_MATCHES=1)
    owner.new_match("careful", "random")
    refused(owner.post("matches/", game="lama", players=["greedy"] * 2), 409, "limit_reached")
    owner.new_match("north", "greedy")
    work()
    owner.new_match("careful", "random")


def test_filling_the_last_seat_with_a_bot_is_bot_work_too(owner, limit):
    limit(BOT_MATCHES=1)
    owner.new_match("careful", "random")
    join = f"matches/{owner.new_match('careful', None, None)['id']}/join/"
    ok(owner.post(join, player="greedy"))
    refused(owner.post(join, player="random"), 409, "limit_reached")
    work()
    assert ok(owner.post(join, player="random"))["status"] == "running"


def test_and_so_is_a_match_whose_remote_seats_have_resigned(owner, limit):
    limit(BOT_MATCHES=1)
    lineup = ["north", "careful", "random"]
    first, _ = (owner.new_match(*lineup) for _ in range(2))
    ok(owner.post(f"matches/{first['id']}/resign/"))
    refused(owner.post("matches/", game="lama", players=lineup), 409, "limit_reached")
    work()
    owner.new_match(*lineup)


def test_open_tournaments(organiser, limit):
    limit(OPEN_TOURNAMENTS=1)
    cup = organiser.new_tournament(start=False)
    fields = {"name": "Next", "game": "lama", "format": "round_robin", "seats": 2}
    refused(organiser.post("tournaments/", **fields), 409, "limit_reached")
    ok(organiser.post(f"tournaments/{cup['id']}/cancel/"))
    ok(organiser.post("tournaments/", **fields), 201)


def test_json_nesting(owner):
    def nested(levels):
        body = '{"moves":' + "[" * (levels - 1) + "]" * (levels - 1) + "}"
        return owner.request("POST", "moves/", body=body)

    ok(nested(16))
    assert "16 levels" in refused(nested(17), 400, "malformed_json")["detail"]


def test_an_accounts_keys_share_its_request_rate(owner, rival, limit, monkeypatch):
    limit(REQUESTS=2)
    ok(owner.get("games/"))
    ok(owner.north.get("games/"))
    response = owner.south.get("games/")
    refused(response, 429, "throttled")
    assert response.headers["Retry-After"] == "45"
    ok(rival.get("games/"))
    monkeypatch.setattr(rates, "now", lambda: 60.0)
    ok(owner.get("games/"))


def test_without_a_good_key_the_rate_is_the_addresss(anyone, limit):
    limit(ANONYMOUS_REQUESTS=2)
    refused(anyone.using("wrong").get("games/"), 401, "bad_key")
    assert anyone.get("/api/docs/").status_code == 200
    refused(anyone.get("games/"), 429, "throttled")
    refused(anyone.get("/api/docs/"), 429, "throttled")
    ok(anyone.get("/healthz"))
    ok(Client(REMOTE_ADDR="127.0.0.2").get("/api/v1/games/"))


def test_failed_logins_are_counted_together_wherever_they_are_made(anyone, limit):
    limit(FAILED_LOGINS=3)
    right = {"username": "admin", "password": "the right one"}
    wrong = {"username": "ADMIN", "password": "a guess"}
    create_account(**right, admin=True)
    for _ in range(5):
        ok(anyone.post("keys/", **right), 201)

    refused(anyone.post("keys/", **wrong), 401, "bad_credentials")
    forms = ("/admin/login/", "/sign-in/")
    assert [Client().post(form, wrong).status_code for form in forms] == [200, 200]

    refused(anyone.post("keys/", **right), 429, "throttled")
    for form in forms:
        page = Client().post(form, right, headers={"accept": "text/html"})
        assert (page.status_code, page.headers["Retry-After"]) == (429, "885")
        assert "The limit is 3 failed sign-ins" in page.text
    assert Client(REMOTE_ADDR="127.0.0.2").post("/admin/login/", right).status_code == 302


def test_signups(anyone, limit, settings):
    settings.OPEN_SIGNUP = True
    limit(SIGNUPS=1)
    ok(anyone.post("accounts/", username="one", password="long enough"), 201)
    refused(anyone.post("accounts/", username="two", password="long enough"), 429, "throttled")
    form = {"username": "three", "password": "long enough", "again": "long enough"}
    assert "sign-ups" in Client().post("/sign-up/", form).text
