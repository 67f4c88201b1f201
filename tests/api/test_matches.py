import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine.shuffle import seed_hash
from games.models import Match
from games.rules import GAMES
from tests.support.api import hasty, ok, refused
from tests.support.records import replayed
from tests.support.work import work
from tests.toy_game import TOY


def test_a_new_match_is_dealt_with_a_secret_seed(owner):
    match = owner.new_match("North", "greedy", game="LAMA", options={"edition": "Party"})
    assert match["players"] == ["north", "greedy"]
    assert (
        match["options"]
        == match["view"]["options"]
        == {
            "edition": "party",
            "target_score": 40,
            "next_starter": "last_played",
            "round_limit": 200,
        }
    )
    assert (match["status"], match["turn"], match["to_move"], match["seat"]) == ("running", 0, 0, 0)
    assert (match["seed"], match["chosen_seed"], match["deadline"]) == (None, False, None)
    assert len(match["view"]["hand"]) == 6
    assert len(bytes.fromhex(Match.objects.get().seed)) == 32


def test_nobody_is_seated_without_consent(owner, admin):
    ok(owner.patch("players/north/", invitable=True))
    refused(admin.post("matches/", game="lama", players=["north", "greedy"]), 403, "no_consent")


def test_a_caller_sees_its_seat_to_move_else_its_first(owner, anyone):
    match = owner.new_match("north", "south", "north")
    ok(owner.move(match, "draw"))
    seats = [client.match(match)["seat"] for client in (owner, owner.north, owner.south, anyone)]
    assert seats == [1, 0, 1, None]
    assert owner.north.match(match, seat=2)["seat"] == 2
    assert owner.north.match(match)["legal_moves"] == anyone.match(match)["legal_moves"] == []
    refused(owner.north.get(f"matches/{match['id']}/", seat=1), 403, "not_seated")


def test_lama_goes_on_round_after_round_until_someone_has_40(owner, anyone):
    match = owner.new_match("north", "south", seed="rounds")
    scores_by_round = {}
    while match["status"] == "running":
        public = anyone.match(match)["view"]
        scores_by_round[public["round"]] = public["scores"]
        ok(owner.move(match, hasty(match)))
        match = owner.match(match)
    assert len(scores_by_round) > 2
    assert max(map(max, scores_by_round.values())) in range(1, 40)
    assert max(match["result"]["scores"]) >= 40


def test_the_record_opens_at_the_end(owner, anyone):
    match = owner.new_match("north", "south", game="idiot", seed=" Spaces and Case ")
    refused(owner.get(f"matches/{match['id']}/record/"), 409, "record_sealed")
    match = owner.play_own_turns(match)
    record = anyone.record(match)
    assert (record["format"], record["players"]) == (1, ["north", "south"])
    assert record["seed"] == match["seed"] == " Spaces and Case "
    assert record["seed_hash"] == match["seed_hash"] == seed_hash(record["seed"])
    assert record["result"] == match["result"] == replayed(record).result()


def test_matches_with_one_seed_stay_sealed_until_the_last_is_over(owner, rival):
    first, second = (owner.new_match("north", "south", seed="shared") for _ in range(2))
    rival.new_match("east", "east", seed="shared")  # a stranger's copy holds nothing back
    assert owner.play_own_turns(first)["seed"] is None
    refused(owner.get(f"matches/{first['id']}/record/"), 409, "record_sealed")
    assert owner.play_own_turns(second)["seed"] == owner.record(first)["seed"] == "shared"


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_what_is_stored_equals_the_replay_after_every_move(owner, game):
    for seats in game.seats:
        match = owner.new_match("north", *["random"] * (seats - 1), game=game.name, seed=str(seats))
        while match["status"] == "running":
            work()
            stored = Match.objects.get(pk=match["id"])
            replay = stored.history().replay()
            assert stored.referee == replay
            assert (stored.turn, stored.to_move) == (replay.turn, replay.to_move)
            if (match := owner.match(match))["legal_moves"]:
                ok(owner.move(match, hasty(match)))
        assert stored.result == replay.result()


def test_a_third_game_needs_only_its_registry_entry(owner, monkeypatch):
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    assert ok(owner.get("games/toy/"))["seats"] == list(TOY.seats)
    match = owner.new_match("greedy", "random", game="toy")
    work()
    assert owner.record(match)["result"]["reason"] == "completed"
    assert owner.record(match)["forced"] == []


def test_the_list_filters(owner):
    twice = owner.new_match("north", "north")["id"]
    waiting = owner.new_match("south", None, game="idiot")["id"]

    def found(**query):
        return [match["id"] for match in owner.matches(**query)]

    assert found() == [waiting, twice]
    assert found(player="North") == found(game="lama") == [twice]
    assert found(status="waiting") == [waiting]
    assert found(tournament=twice) == []


@pytest.mark.parametrize("route", ["matches/", "turns/"])
def test_more_matches_take_no_more_queries(owner, route):
    def queries():
        owner.new_match("north", "south")
        with CaptureQueriesContext(connection) as captured:
            ok(owner.get(route))
        return len(captured)

    assert queries() == queries() == queries()


def test_a_guest_leaves_a_waiting_match_but_not_one_that_has_started(owner, rival):
    match = owner.new_match("north", None, None)
    path = f"matches/{match['id']}/"
    refused(rival.post(f"{path}leave/"), 403, "not_seated")
    ok(rival.post(f"{path}join/", player="east"))

    assert ok(rival.east.post(f"{path}leave/"))["players"] == ["north", None, None]
    assert rival.matches(player="east") == []

    for name in ("east", "greedy"):
        ok(rival.post(f"{path}join/", player=name))
    refused(rival.post(f"{path}leave/"), 409, "not_cancellable")
