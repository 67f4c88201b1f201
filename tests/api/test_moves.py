import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Match
from tests.support.api import hasty, ok, refused


@pytest.fixture
def match(owner, rival):
    """`north` to move against `east`, holding a llama that fits."""
    match = owner.new_match("north", None, seed="vector-1-0")
    ok(rival.post(f"matches/{match['id']}/join/", player="east"))
    return owner.north.match(match)


def send(client, match, turn, move):
    return client.post(f"matches/{match['id']}/moves/", turn=turn, move=move)


def stored():
    return list(Match.objects.values())


def test_a_move_is_answered_from_the_seat_that_made_it(owner):
    after = ok(owner.move(owner.new_match("north", "south"), "draw"))
    assert (after["turn"], after["seat"], after["to_move"], after["legal_moves"]) == (1, 0, 1, [])
    assert len(after["view"]["hand"]) == 7


def test_a_move_is_read_in_any_spelling_and_stored_in_one(owner):
    match = owner.new_match("north", "south", game="idiot")
    verb, *cards = match["legal_moves"][0].split()
    ok(owner.move(match, f"  {verb.upper()}   {' '.join(cards[::-1]).lower()} "))
    assert Match.objects.get().moves == match["legal_moves"][:1]


def test_only_a_seat_holder_moves(match, owner, admin, anyone):
    refused(anyone.move(match), 401, "not_authenticated")
    refused(admin.move(match), 403, "not_seated")
    refused(owner.south.move(match), 403, "not_seated")


def test_an_owner_does_not_move_for_its_hosted_player(owner):
    owner.new_player("hosted", bot="greedy")
    refused(owner.move(owner.new_match("hosted", "greedy"), "quit"), 403, "not_seated")


def test_a_repeat_is_accepted_and_changes_nothing(match, owner, rival):
    ok(send(owner.north, match, 0, "draw"))
    ok(send(rival, match, 1, "draw"))
    before = stored()
    again = ok(send(owner.north, match, 0, " DRAW"))
    assert (again["turn"], again["seat"]) == (2, 0)
    assert stored() == before


def test_a_repeat_is_accepted_after_the_end(owner):
    match = owner.new_match("north", "south")
    owner.play_own_turns(match)
    assert ok(owner.north.move(match, hasty(match)))["status"] == "finished"


@pytest.mark.parametrize(
    ("turn", "move"), [(0, "quit"), (0, "nonsense"), (2, "draw"), (10**30, "")]
)
def test_another_move_for_another_turn_is_stale(match, owner, turn, move):
    ok(owner.move(match, "draw"))
    assert "at turn 1" in refused(send(owner, match, turn, move), 409, "stale_turn")["detail"]


def test_echoing_another_seats_move_is_no_repeat(match, owner, rival):
    ok(owner.move(match, "draw"))
    refused(rival.move(match, "draw"), 409, "stale_turn")


def test_a_match_that_is_not_running_takes_no_move(owner):
    waiting = owner.new_match("north", None)
    finished = owner.play_own_turns(owner.new_match("north", "south"))
    refused(owner.move(waiting, "quit"), 409, "match_not_running")
    refused(owner.move(finished, "quit"), 409, "match_not_running")
    refused(send(owner, waiting, 1, "quit"), 409, "stale_turn")


def test_whose_turn_it_is_comes_before_legality(match, rival):
    refused(rival.move(match, "nonsense"), 409, "not_your_turn")


@pytest.mark.parametrize(
    ("move", "cause"),
    [("play pink", "not legal now"), ("play 9", "'9' is not a card"), ("", "is not a move")],
)
def test_an_illegal_move_is_told_the_legal_ones(match, owner, move, cause):
    before = stored()
    problem = refused(owner.move(match, move), 422, "illegal_move")
    assert cause in problem["detail"]
    assert problem["legal_moves"] == match["legal_moves"]
    assert stored() == before


@pytest.mark.parametrize(("turn", "move"), [("0", "draw"), (False, "draw"), (-1, "draw"), (0, 3)])
def test_wrong_types_are_not_coerced(match, owner, turn, move):
    refused(send(owner, match, turn, move), 400, "invalid")
    assert Match.objects.get().turn == 0


def test_a_batch_answers_each_move_in_order(match, owner):
    other, absent = owner.new_match("north", "south")["id"], "00000000-0000-0000-0000-000000000000"
    moves = [
        {"match": match["id"], "turn": 0, "move": "play pink"},
        {"match": absent, "turn": 0, "move": "draw"},
        {"match": 7, "turn": 0, "move": "draw"},
        "draw",
        {"match": other, "turn": 0, "move": "draw"},
        {"match": other, "turn": 0, "move": "draw"},
        {"match": other, "turn": 1, "move": "draw"},
    ]
    results = ok(owner.north.post("moves/", moves=moves))["results"]
    assert [(result["match"], result["status"], result.get("code")) for result in results] == [
        (match["id"], 422, "illegal_move"),
        (absent, 404, "not_found"),
        (None, 400, "invalid"),
        (None, 400, "invalid"),
        (other, 200, None),
        (other, 200, None),
        (other, 409, "not_your_turn"),
    ]
    assert "must be an object" in results[3]["detail"]
    assert Match.objects.get(pk=other).moves == ["draw"]


def test_a_batch_holds_100_moves_at_most(match, owner):
    move = {"match": match["id"], "turn": 0, "move": "draw"}
    assert "100" in refused(owner.post("moves/", moves=[move] * 101), 400, "invalid")["detail"]
    assert Match.objects.get().turn == 0
    assert len(ok(owner.post("moves/", moves=[move] * 100))["results"]) == 100


def test_a_batch_may_play_whole_matches_with_repeats(owner):
    cursor = ok(owner.get("turns/"))["cursor"]
    made = [owner.new_match("north", "south", options={"round_limit": 1}) for _ in range(2)]
    moves = [{"match": m["id"], "turn": t, "move": "quit"} for t in (0, 0, 1, 1, 2) for m in made]

    results = ok(owner.post("moves/", moves=moves))["results"]

    assert [result.get("code") for result in results] == [None] * 8 + ["match_not_running"] * 2
    assert [owner.record(match)["moves"] for match in made] == [["quit", "quit"]] * 2
    assert len(ok(owner.get("turns/", since=cursor))["ended"]) == 2


def test_a_batch_takes_no_more_queries_for_being_long(owner):
    def queries(matches):
        made = [owner.new_match("north", "south") for _ in range(matches)]
        moves = [{"match": match["id"], "turn": 0, "move": "draw"} for match in made]
        with CaptureQueriesContext(connection) as captured:
            ok(owner.post("moves/", moves=moves))
        assert [owner.match(match)["turn"] for match in made] == [1] * matches
        return len(captured)

    assert queries(2) == queries(20)
