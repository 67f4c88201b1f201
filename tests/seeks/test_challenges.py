"""Playing somebody else's bot, and tables that no list shows."""

import pytest
from django.test import Client

from games.models import Job, Match
from games.services import bots
from players.models import Account, Player
from tests.competitions.classes import Class
from tests.pages.reading import Page, read, send
from tests.seeks.seeking import pair, poll, resign, running, seek, tables
from tests.support.api import ok, refused
from tests.support.work import work
from tournaments.formats import matchmaking
from tournaments.models import Tournament

REMEMBERS = """
def choose(view, legal_moves, rng, seen=set()):
    seen.add(view["options"]["edition"])
    assert len(seen) == 1
    return "quit"
"""


def signed_in(username):
    client = Client()
    client.force_login(Account.objects.get(username=username))
    return client


def challenge(api, *players, **fields):
    return api.post("matches/", game="lama", players=players, **fields)


def test_only_the_owner_lets_anyone_play_it_and_the_challenger_pays(owner, rival, admin):
    owner.new_player("champion", bot="careful")
    refused(challenge(rival, "champion", "east"), 403, "no_consent")
    refused(admin.patch("players/champion/", accepts_challenges=True), 403, "no_consent")
    ok(owner.patch("players/champion/", accepts_challenges=True))

    match = ok(challenge(rival, "champion", "east"), 201)

    assert (match["rated"], Job.objects.get().account.username) == (False, "rival")
    Account.objects.filter(username="owner").update(is_active=False)
    refused(challenge(rival, "champion", "east"), 403, "no_consent")


def test_a_remote_bot_has_few_challenges_at_once_and_enough_time(owner, bot):
    ok(owner.patch("players/north/", accepts_challenges=True))
    ada, bob, cy = map(bot, ("ada", "bob", "cy"))
    for seconds in (1, 3600):
        refused(challenge(ada.owner, "north", "ada", move_seconds=seconds), 400, "invalid")
    for players in (("north", None), ("north", "north", "ada")):
        refused(challenge(ada.owner, *players), 400, "invalid")

    statuses = [
        challenge(e.owner, "north", "greedy").status_code for e in (ada, ada, ada, bob, bob, cy)
    ]

    assert statuses == [201, 201, 409, 201, 201, 409]
    assert {match["move_seconds"] for match in running(owner)} == {300}
    resign(owner.north, owner)
    ok(challenge(cy.owner, "north", "cy"), 201)


@pytest.mark.slow
def test_a_challenge_cannot_teach_a_bot_that_is_in_a_competition(
    uploads, organiser, account, rival, monkeypatch
):
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 4)
    course = Class(organiser, bot_seconds=5)
    ada = course.join(account("ada"), "ada", REMEMBERS)
    ok(ada.patch("players/ada/", accepts_challenges=True)), work()
    before = course.lines()

    ok(challenge(rival, "ada", "greedy", options={"edition": "party", "round_limit": 1}), 201)
    refused(rival.post("matches/", game="idiot", players=["ada", "east"]), 400, "invalid")
    work()
    assert course.lines() == before
    course.close(), work()

    assert {row["forced_moves"] for row in organiser.standings(course.final())} == {0}
    bots.pool.close()


def test_the_players_page_lists_who_can_be_played_now(owner, client):
    owner.new_player("hosted", bot="careful", accepts_challenges=True)
    owner.new_player("private", bot="careful")
    ok(owner.patch("players/north/", accepts_challenges=True))

    def listed():
        links = read(client, "/players/").values_of("href")
        return [link.split("=")[1] for link in links if link.startswith("/games/lama/play/?")]

    assert listed() == ["hosted", "random", "greedy", "careful", "search", "learned"]
    poll(owner)
    assert listed()[:3] == ["north", "hosted", "random"]


def test_a_series_of_hosted_bots_is_unlisted_unrated_and_the_challengers_work(owner, rival):
    owner.new_player("champion", bot="careful", accepts_challenges=True)
    rival.new_player("mine", bot="random")

    page = send(signed_in("rival"), "/players/champion/series/", bot="mine", game="lama")

    assert ("An unrated series" in page.text, Job.objects.get().account.username) == (True, "rival")
    work()
    assert [row["matches"] for row in rival.standings({"id": Tournament.objects.get().pk})] == [
        10,
        10,
    ]
    assert ok(rival.get("tournaments/"))["results"] == []
    assert ok(rival.get("games/lama/leaderboard/"))["results"] == []


def test_erasure_takes_a_bots_name_out_of_a_series(owner, rival):
    owner.new_player("lindqvist", bot="careful", accepts_challenges=True)
    rival.new_player("mine", bot="random")
    send(signed_in("rival"), "/players/lindqvist/series/", bot="mine", game="lama"), work()

    assert owner.delete("accounts/owner/").status_code == 204

    assert Tournament.objects.get().name.startswith("mine against erased-")


def test_challenges_do_not_keep_a_bot_from_its_seeks(owner, rival, bot):
    owner.new_player("champion", bot="careful", accepts_challenges=True, max_matches=1)
    ok(owner.post("seeks/", game="lama", seats=2, player="champion"), 201)
    ok(challenge(rival, "east", "champion"), 201)

    seek(bot("ada")), pair()

    assert ["ada", "champion"] in tables(owner)


def test_a_series_against_a_remote_bot_takes_no_room_from_its_tournament(owner, rival, organiser):
    ok(owner.patch("players/north/", accepts_challenges=True, invitable=True, max_matches=2))
    rival.new_player("mine", bot="random")
    form = {"bot": "mine", "game": "lama"}
    assert "north is offline" in send(signed_in("rival"), "/players/north/series/", **form).text
    poll(owner.north)
    assert "somebody else" in send(signed_in("rival"), "/players/south/series/", **form).text

    pages = [send(signed_in("rival"), "/players/north/series/", **form) for _ in range(4)]
    organiser.new_tournament("north", "greedy", rotations=3), work()

    assert "3 series at once" in pages[-1].text
    kinds = Match.objects.unfinished().values_list("is_challenge", flat=True)
    assert sorted(kinds) == [False, False, True, True]
    series = Tournament.objects.filter(is_series=True).first()
    refused(rival.post(f"tournaments/{series.pk}/pause/"), 403, "forbidden")
    assert (
        Match.objects.filter(is_challenge=True).first().account_for(Player.objects.get(name="mine"))
        == series.organiser_id
    )


@pytest.mark.parametrize("listed", [True, False])
def test_a_waiting_match_is_in_lists_only_if_it_is_listed(owner, rival, listed):
    match = owner.new_match("north", None, **({} if listed else {"listed": False}))
    pages = ["/", "/matches/", "/players/north/", "/players/north/matches/"]
    queries = [{}, {"status": "waiting"}, {"player": "north"}]

    def showing():
        found = [match["id"] in read(signed_in("rival"), path).html for path in pages]
        return {*found, *(bool(rival.matches(**query)) for query in queries)}

    assert showing() == {listed}
    ok(rival.post(f"matches/{match['id']}/join/", player="east"))
    queries.remove({"status": "waiting"})
    assert showing() == {True}


def test_the_form_makes_an_unlisted_table_unless_asked_and_offers_a_clock(owner):
    client = signed_in("owner")
    form = Page(client.get("/games/lama/play/")).forms[-1]["fields"]
    form |= {
        "player": "north",
        "seat_1": "?",
        "option_edition": "classic",
        "option_next_starter": "last_played",
    }
    del form["listed"], form["csrfmiddlewaretoken"]

    unlisted = send(client, "/games/lama/play/", **form, move_seconds="60")
    listed = send(client, "/games/lama/play/", **form, listed="on")

    assert "No list shows this match" in unlisted.text
    assert "The home page lists this match" in listed.text
    assert set(Match.objects.values_list("listed", "move_seconds")) == {(False, 60), (True, None)}
