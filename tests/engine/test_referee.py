import pytest

from games.engine.errors import BadOptions, BadSeatCount, IllegalMove, MalformedMove
from tests.engine.matches import finish, take_turns, toy


def test_a_match_starts_only_with_a_seat_count_and_options_that_the_game_takes():
    with pytest.raises(BadSeatCount, match="Toy takes 2 to 4 seats, not 5"):
        toy(5)
    with pytest.raises(BadOptions, match="trumps"):
        toy(trumps=True)


def test_a_move_is_logged_in_its_normal_form():
    match = toy()
    move = match.legal_moves()[1]

    match.play(f" {move.upper()} ")

    assert (match.moves, match.turn, match.to_move, match.forced) == ([move], 1, 1, [])


def test_an_illegal_move_is_told_the_legal_ones():
    match = toy()

    with pytest.raises(IllegalMove, match=", ".join(match.legal_moves())):
        match.play(f"play {match.state.stock[0]}")


@pytest.mark.parametrize(("move", "error"), [("fold", MalformedMove), ("play a a", IllegalMove)])
def test_a_refused_move_changes_nothing(move, error):
    match = take_turns(toy(2), "fc")

    with pytest.raises(error):
        match.play(move)

    assert match == take_turns(toy(2), "fc")


def test_a_view_has_the_common_fields_beside_those_of_the_game():
    match = toy(2)

    assert match.view(1) == {
        "game": "toy",
        "options": {"hand_size": 5},
        "seat": 1,
        "to_move": 0,
        "hand": sorted(match.state.hands[1]),
        "pile": [],
        "scores": [0, 0],
    }


def test_the_result_comes_with_the_last_move():
    match = take_turns(toy(2, hand_size=1), "c")
    assert match.result() is None

    take_turns(match, "c")

    assert match.result() == match.game.result(match.state)
    assert (match.to_move, match.legal_moves()) == (None, [])


@pytest.mark.parametrize(
    "act",
    [lambda m: m.play("play a"), lambda m: m.force(), lambda m: m.forfeit(0)],
    ids=["play", "force", "forfeit"],
)
def test_nothing_more_happens_after_the_end(act):
    match = finish(toy())

    with pytest.raises(IllegalMove, match="The match is over"):
        act(match)

    assert match == finish(toy())


def test_a_move_listed_on_an_earlier_turn_is_not_legal_on_this_one():
    match = toy()
    earlier = match.legal_moves()
    match.force()

    with pytest.raises(IllegalMove):
        match.play(earlier[1])
