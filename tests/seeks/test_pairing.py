"""Who gets a match from a seek, and against whom."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
from django.db.models import F
from django.utils import timezone

from games.engine.seek_pool import Seeker, choose_table
from games.models import Job, Match, Seek
from games.rules import GAMES
from games.services import pairing, seeks
from players.models import Account, Player
from tests.seeks.seeking import pair, poll, resign, running, seek, tables
from tests.support.api import ok, refused
from tests.support.bots import FIRST
from tests.support.work import let_time_pass, work

HOUSE = {"random", "greedy", "careful", "search", "learned"}


def test_two_accounts_are_paired_at_once_in_a_rated_match_with_a_clock(bot, anyone):
    seek(bot("ada")), seek(bot("bob"))

    pair(), pair(after=60)

    (match,) = running(anyone)
    assert (sorted(match["players"]), match["rated"], match["move_seconds"]) == (
        ["ada", "bob"],
        True,
        30,
    )


@pytest.mark.parametrize(
    "other",
    [{"game": "idiot"}, {"seats": 3}, {"options": {"edition": "party"}}, {"move_seconds": 5}],
    ids=str,
)
def test_seeks_for_another_kind_of_match_get_house_bots_after_a_few_seconds(bot, anyone, other):
    seek(bot("ada")), seek(bot("bob"), **other)
    pair(after=2)
    assert tables(anyone) == []

    pair(after=3)

    assert sorted(sorted(set(table) - HOUSE) for table in tables(anyone)) == [["ada"], ["bob"]]
    assert sum(match["rated"] for match in running(anyone)) == 2 - ("options" in other)


def test_one_accounts_players_never_meet(owner):
    seek(owner.north), seek(owner.south)

    pair(after=5)

    assert [len(set(table) - HOUSE) for table in tables(owner)] == [1, 1]


def test_hosted_seeks_alone_leave_the_server_idle_but_meet_a_remote_player(owner, rival, bot):
    for each, name in ((owner, "one"), (rival, "two")):
        each.new_player(name, bot="careful")
        ok(each.post("seeks/", game="lama", seats=3, player=name), 201)
    pairing.sweep()
    assert not Job.objects.exists()

    seek(ada := bot("ada"), seats=3)
    pair()

    assert tables(ada) == [["ada", "one", "two"]]
    match = Match.objects.get()
    assert (
        match.account_for(Player.objects.get(name="one"))
        == Account.objects.get(username="owner").pk
    )


def test_an_upload_seeks_only_in_the_games_that_its_active_version_plays(uploads, owner, bot):
    owner.new_player("mine", uploads=True)
    refused(owner.post("seeks/", game="lama", seats=2, player="mine"), 409, "no_version")
    ok(owner.upload("mine", FIRST, game="lama"), 201), work()
    refused(owner.post("seeks/", game="idiot", seats=2, player="mine"), 400, "invalid")
    ok(owner.post("seeks/", game="lama", seats=2, player="mine"), 201)
    ok(owner.upload("mine", FIRST + "# Idiot", game="idiot"), 201), work()

    seek(bot("ada")), pair()
    assert tables(owner) == []
    ok(owner.patch("players/mine/", version=1)), pair()
    assert tables(owner) == [["ada", "mine"]]


def test_a_player_is_online_for_a_minute_after_a_poll_and_is_paired_only_then(owner, bot):
    def online():
        return {p["name"] for p in ok(owner.get("players/", online=True))["results"]} - HOUSE

    ok(owner.north.post("seeks/", game="lama", seats=2), 201), pair(after=60)
    assert (online(), tables(owner)) == (set(), [])
    poll(owner)
    assert online() == {"north", "south"}
    Player.objects.update(polled_at=F("polled_at") - timedelta(seconds=61)), pair(after=60)
    assert (online(), tables(owner)) == (set(), [])
    assert ok(owner.get("players/greedy/"))["online"] is True


def test_a_bot_that_died_gets_no_match_until_it_polls_again(bot):
    seek(ada := bot("ada"), move_seconds=1), pair(after=5)
    for seconds in (10, 20, 30):
        let_time_pass(seconds), work()
    Match.objects.update(ended_at=timezone.now())

    pair(after=60)
    assert tables(ada) == []
    poll(ada), pair(after=60)
    assert len(tables(ada)) == 1


@pytest.mark.parametrize(("limit", "most"), [("at_once", 3), ("max_matches", 2), ("account", 1)])
def test_it_stays_within_each_limit(bot, settings, limit, most):
    ada = bot("ada", max_matches=most if limit == "max_matches" else 16)
    if limit == "account":
        settings.LIMITS = settings.LIMITS | {"OPEN_MATCHES": most}
    seek(ada, at_once=most if limit == "at_once" else 9)

    for _ in range(5):
        pair(after=20)

    assert len(running(ada)) == most


def test_a_seek_is_renewed_listed_and_deleted_by_its_own_keys_only(owner, rival, admin, settings):
    first = seek(owner.north)
    again = seek(owner.north, at_once=2, options={"edition": "classic"}, ttl_seconds=60)
    assert (again["id"], again["at_once"], again["expires_at"] > first["created_at"]) == (
        first["id"],
        2,
        True,
    )
    listed = [
        len(ok(key.get("seeks/"))["results"]) for key in (owner, owner.north, owner.south, rival)
    ]
    assert listed == [1, 1, 0, 0]
    for other in (owner.south, rival, admin):
        refused(other.delete(f"seeks/{first['id']}/"), 404, "not_found")
        refused(other.post("seeks/", game="lama", seats=2, player="north"), 403, "forbidden")
    refused(owner.post("seeks/", game="lama", seats=2), 400, "invalid")
    refused(owner.north.post("seeks/", game="lama", seats=9), 400, "invalid")
    settings.LIMITS = settings.LIMITS | {"SEEKS": 1}
    refused(owner.south.post("seeks/", game="lama", seats=2), 409, "limit_reached")
    seek(owner.north)

    pair(after=5)
    assert owner.north.delete(f"seeks/{first['id']}/").status_code == 204
    resign(owner.north, owner), poll(owner.north), pair(after=60)

    assert tables(owner) == []
    assert ok(owner.get("players/north/ratings/", seeks=True))["results"][0]["matches"] == 1


def test_a_seek_ends_with_its_time_or_its_account(bot, anyone):
    seek(bot("ada"), ttl_seconds=5), seek(bot("bob")), seek(cy := bot("cy"))
    Seek.objects.update(expires_at=F("expires_at") - timedelta(seconds=70))
    Account.objects.filter(username="bob").update(is_active=False)
    assert cy.owner.delete("accounts/cy/").status_code == 204

    pair(after=60), seeks.forget_old()

    assert (tables(anyone), Seek.objects.get().player.name) == ([], "bob")


def test_matches_that_it_has_left_to_bots_count_against_the_account(bot, settings):
    settings.LIMITS = settings.LIMITS | {"BOT_MATCHES": 1}
    seek(ada := bot("ada"), seats=3, at_once=5), pair(after=5)
    Match.objects.update(forfeits=[{"seat": 0, "turn": 0}])

    assert list(pairing.PairingRun(timezone.now() + timedelta(minutes=1)).tables()) == []
    Match.objects.update(forfeits=[]), pair(after=5)
    assert len(running(ada)) == 2


def test_a_game_that_cannot_start_stops_no_other_pairing(bot, anyone, monkeypatch, caplog):
    monkeypatch.setitem(GAMES, "idiot", replace(GAMES["idiot"], start=lambda *_: 1 / 0))
    seek(bot("ada"), game="idiot"), seek(bot("bob"))

    pair(after=5)

    assert [match["game"] for match in running(anyone)] == ["lama"]
    assert "A match of idiot from seeks could not start" in caplog.text


def test_a_second_run_on_the_same_seeks_starts_nothing(bot, anyone):
    seek(bot("ada")), seek(bot("bob"))
    one, other = (next(pairing.PairingRun(timezone.now()).tables()) for _ in range(2))

    pairing._start(one), pairing._start(other)

    assert len(running(anyone)) == 1


def chosen(first, free, busy=()):
    table = choose_table(first, 2, free, busy, [Seeker(0, "house", 25)], Random(1))
    return table and next(each.rival for each in table if each is not first)


def test_the_choice_prefers_a_close_rating_and_a_new_opponent():
    near, next_best, far = Seeker(2, "near", 25), Seeker(3, "next", 28), Seeker(4, "far", 40)
    first = Seeker(1, "own", 25)
    after_near = first._replace(recent_rivals=["near"])

    assert chosen(first, [far, next_best, near]) == "near"
    assert chosen(after_near, [far, next_best, near]) == "next"
    assert chosen(after_near, [near]) == "near"
    waits = (0, 5, 15)
    assert [chosen(first._replace(waited=s), [far], ["busy"]) for s in waits] == [
        None,
        "far",
        "far",
    ]
    assert [chosen(first._replace(waited=s), [], ["busy"]) for s in waits] == [None, None, "house"]
    assert chosen(first._replace(waited=5, is_person=True), [], ["busy"]) == "house"


def test_seats_vary():
    first, other, rng = Seeker(1, "a", 25), Seeker(2, "b", 25), Random(1)

    assert {choose_table(first, 2, [other], [], [], rng)[0] for _ in range(20)} == {first, other}
