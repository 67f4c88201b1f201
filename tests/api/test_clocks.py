import pytest

from tests.support.api import ok, refused
from tests.support.records import replayed
from tests.support.work import let_time_pass, work

DAY = 24 * 3600


@pytest.fixture
def match(owner):
    return owner.new_match("north", "south", move_seconds=60, seed="clock")


def test_a_seat_sees_its_time(match):
    assert 0 < match["seconds_left"] <= match["move_seconds"] == 60


def test_the_first_legal_move_is_forced_when_time_is_up(owner, match):
    let_time_pass(30)
    assert owner.match(match)["turn"] == 0
    let_time_pass(61)
    assert owner.match(match)["forced"] == [0]
    (event,) = ok(owner.get(f"matches/{match['id']}/events/"))["events"]
    assert (event["move"], event["forced"]) == (match["legal_moves"][0], True)


@pytest.mark.parametrize("choice", [0, -1])
def test_a_late_move_is_told_that_it_was_forced(owner, match, choice):
    let_time_pass(61)
    refused(owner.north.move(match, match["legal_moves"][choice]), 409, "move_forced")
    refused(owner.south.move(match, match["legal_moves"][choice]), 409, "stale_turn")


def test_a_silent_player_forfeits_and_the_rest_play_to_the_end(owner):
    match = owner.new_match("north", "careful", "random", game="idiot", move_seconds=60)
    now = None
    for _strike in range(3):
        assert owner.match(match)["forfeits"] == []
        now = let_time_pass(70, now)
        work()
    record = owner.record(match)
    assert [forfeit["seat"] for forfeit in record["forfeits"]] == [0]
    assert record["result"]["places"][0] == 3
    assert record["result"]["reason"] != "forfeit"
    assert replayed(record).result() == record["result"]


def test_a_hosted_seat_has_no_clock(owner):
    match = owner.new_match("greedy", "north", move_seconds=1)
    let_time_pass(30 * DAY)
    assert (owner.match(match)["turn"], owner.match(match)["status"]) == (0, "running")


@pytest.mark.parametrize(
    ("opponent", "days", "reason"), [(None, 1, "expired"), ("south", 7, "abandoned")]
)
def test_a_match_that_is_left_alone_is_cancelled(owner, opponent, days, reason):
    match = owner.new_match("north", opponent)
    let_time_pass(days * DAY - 60)
    assert owner.match(match)["end_reason"] is None
    let_time_pass(days * DAY + 60)
    assert (owner.match(match)["status"], owner.match(match)["end_reason"]) == ("cancelled", reason)
