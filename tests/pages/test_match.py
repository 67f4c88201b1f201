import re

import pytest

from games.models import Match
from games.rules import GAMES
from players.models import Player
from tests.pages.reading import read, send
from tests.support.api import ok
from tests.support.work import work
from tests.toy_game import TOY

LAMA = {
    "seat_1": "greedy",
    "option_edition": "party",
    "option_target_score": 30,
    "option_next_starter": "last_played",
    "option_round_limit": 200,
}
CALLERS = (None, "owner", "rival", "admin")


def reel(client, match, number=0):
    return client.get(f"/matches/{match['id']}/reels/{number}/")


def test_a_first_match_makes_the_persons_player(browsing, account):
    account("person")

    send(browsing("person"), "/games/lama/play/", player="Me", seat_3="?", **LAMA)

    match = Match.objects.get()
    assert match.player_names == ["me", "greedy", None]
    assert (match.options["edition"], match.options["target_score"]) == ("party", 30)
    assert match.players[0].owner.username == "person"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"player": "east"}, "not one of the available choices"),
        ({"seat_1": "east"}, "not one of the available choices"),
        ({"option_target_score": 0}, "greater than or equal to 1"),
    ],
)
def test_a_bad_match_is_explained_and_not_made(browsing, owner, rival, fault, cause):
    page = send(browsing("owner"), "/games/lama/play/", **LAMA | {"player": "north"} | fault)

    assert cause in page.text
    assert not Match.objects.exists()


def test_joining_too_late_leaves_no_new_player(browsing, owner, account):
    account("person")
    match = owner.new_match("north", "south")

    page = send(browsing("person"), f"/matches/{match['id']}/join/", player="me")

    assert "no open seat" in page.text
    assert not Player.objects.filter(name="me").exists()


def test_only_its_creator_cancels_a_match(browsing, owner, rival):
    match = owner.new_match("north", None)
    cancel = f"/matches/{match['id']}/cancel/"

    assert "Only the match's creator" in send(browsing("rival"), cancel).text
    assert "Cancelled" in send(browsing("owner"), cancel).text
    assert reel(browsing(), match).status_code == 404  # no cards were dealt


def test_a_live_matchs_page_does_not_depend_on_its_cards(browsing, owner, rival, admin):
    match = owner.new_match("north", "south", seed="one deal")
    clients = [browsing(username) for username in CALLERS]

    def pages():
        read_now = [read(client, f"/matches/{match['id']}/").html for client in clients]
        return [re.sub(r"\w{64}", "a hash or a token", html) for html in read_now]

    before = pages()
    Match.objects.update(seed="another deal", snapshot="")
    assert owner.match(match)["view"]["hand"] != match["view"]["hand"]

    assert pages() == before
    assert {reel(client, match).status_code for client in clients} == {404}


def test_no_replay_while_another_match_shares_the_deals(browsing, owner, rival, admin):
    twin = owner.new_match("north", "south", seed="shared")
    match = owner.new_match("greedy", "greedy", seed="shared", options={"round_limit": 1})
    work()
    assert owner.match(match)["status"] == "finished"

    for client in map(browsing, CALLERS):
        assert "there is no replay" in read(client, f"/matches/{match['id']}/").text
        assert reel(client, match).status_code == 404

    ok(owner.post(f"matches/{twin['id']}/cancel/"))
    assert reel(browsing(), match).status_code == 200


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_shows_what_each_seat_saw(browsing, owner, monkeypatch, game):
    monkeypatch.setattr("games.pages.replay.FRAMES_PER_CHUNK", 3)
    match, seen = owner.new_match("north", "south", game=game, seed="replay"), []
    for _ in range(6):
        seen.append([owner.match(match, seat=seat)["view"]["hand"] for seat in (0, 1)])
        ok(owner.move(owner.match(match)))
    ok(owner.north.post(f"matches/{match['id']}/resign/"))

    client = browsing()
    *frames, last = [frame for n in range(3) for frame in ok(reel(client, match, n))["frames"]]

    assert [[view["hand"] for view in frame["seatViews"]] for frame in frames] == seen
    assert last["view"] == owner.using(None).match(match)["view"]
    assert reel(client, match, 3).status_code == 404


def test_a_third_game_gets_plain_pages(browsing, owner, monkeypatch):
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    client = browsing("owner")
    assert "Play Toy" in read(client, "/").text
    assert "How many cards a seat is dealt." in read(client, "/games/toy/rules/").text

    page = send(client, "/games/toy/play/", player="north", seat_1="greedy", option_hand_size=2)

    assert page.values_of("data-drawing") == ["/static/games/plain/table.js"]


@pytest.mark.parametrize("game", GAMES)
def test_a_live_table_is_given_only_the_views_that_its_reader_had(
    browsing, owner, rival, admin, anyone, game
):
    match = owner.new_match("north", None, game=game)
    assert browsing("owner").get(f"/matches/{match['id']}/views/0/").status_code == 404
    ok(rival.post(f"matches/{match['id']}/join/", player="east"))
    readers = {None: anyone, "owner": owner, "rival": rival, "admin": admin}
    seen = {name: [api.match(match)["view"]] for name, api in readers.items()}
    for _ in range(5):
        mover = (owner, rival)[anyone.match(match)["to_move"]]
        ok(mover.move(mover.match(match)))
        for name, api in readers.items():
            seen[name].append(api.match(match)["view"])

    for name, views in seen.items():
        assert ok(browsing(name).get(f"/matches/{match['id']}/views/1/"))["views"] == views[1:]
