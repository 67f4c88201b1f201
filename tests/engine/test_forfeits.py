import pytest

from games.engine.errors import IllegalMove
from tests.engine.matches import finish, take_turns, toy


def test_a_forced_move_is_the_first_legal_one_and_its_turn_is_marked():
    match = take_turns(toy(), "c")
    first = match.legal_moves()[0]

    match.force()

    assert (match.moves[1], match.forced) == (first, [1])


def test_three_forced_moves_in_a_row_forfeit_the_seat():
    match = take_turns(toy(), "fcc fcc")
    assert match.forfeits == []

    match.force()

    assert match.forfeits == [{"seat": 0, "turn": 7}]


def test_a_chosen_move_starts_the_count_again():
    assert take_turns(toy(2), "fc fc cc fc fc").forfeits == []


def test_each_seat_has_its_own_count():
    assert take_turns(toy(), "fff fff").forfeits == []


def test_a_seat_may_resign_out_of_turn_and_only_the_first_time_counts():
    match = take_turns(toy(), "c")

    match.forfeit(2)
    take_turns(match, "c").forfeit(2)
    finish(match)

    assert match.forfeits == [{"seat": 2, "turn": 1}]


@pytest.mark.parametrize("seat", [-1, 3])
def test_only_a_seat_at_the_table_can_forfeit(seat):
    with pytest.raises(IllegalMove, match=f"no seat {seat}"):
        toy(3).forfeit(seat)


def test_forfeited_seats_are_played_on_until_a_competing_one_is_to_move():
    match = toy(4)
    match.forfeit(1)
    match.forfeit(0)

    match.play_forfeited_seats()

    assert (match.to_move, match.forced) == (2, [0, 1])


def test_a_forfeited_seat_cannot_choose_a_move():
    match = toy()
    match.forfeit(0)

    with pytest.raises(IllegalMove, match="Seat 0 has forfeited"):
        match.play(match.legal_moves()[0])


@pytest.mark.parametrize(
    ("scores", "forfeits", "places"),
    [
        pytest.param([90, 60, 30, 0], [0], [4, 1, 2, 3], id="behind those that stayed"),
        pytest.param([90, 0, 60, 30], [0, 1], [4, 3, 1, 2], id="the earliest last"),
        pytest.param([90, 0, 60, 30], [1, 0], [3, 4, 1, 2], id="in either order"),
    ],
)
def test_forfeited_seats_are_placed_last_whatever_they_score(scores, forfeits, places):
    match = toy(4)
    match.state.scores = list(scores)
    for seat in forfeits:
        match.forfeit(seat)

    result = finish(match).result()

    assert (result["places"], result["reason"]) == (places, "completed")


def test_the_seats_that_stayed_can_still_tie():
    match = toy()
    match.forfeit(0)
    finish(match).state.scores = [5, 2, 2]

    assert match.result()["places"] == [3, 1, 1]


def test_the_match_ends_when_one_seat_remains():
    match = toy()
    match.state.scores = [9, 0, 5]

    match.forfeit(2)
    match.forfeit(0)

    assert (match.to_move, match.view(1)["to_move"], match.legal_moves()) == (None, None, [])
    assert match.result() == {"places": [2, 1, 3], "scores": [9, 0, 5], "reason": "forfeit"}


def test_a_third_forced_move_forfeits_even_as_the_last_move_of_the_match():
    result = take_turns(toy(2, hand_size=3), "cf cf cf").result()

    assert (result["places"], result["reason"]) == ([1, 2], "forfeit")
