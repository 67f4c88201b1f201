import pytest

from tests.rules.lama.positions import play, position


def test_the_last_seat_to_play_a_card_starts_the_next_round():
    match = position("1 5 | 1 5 | 5")

    play(match, "play 1, play 1, draw, quit, quit, quit")

    assert match.to_move == 1


def test_the_same_seat_starts_again_if_no_card_was_played():
    match = position("5 | 1 | 5", to_move=1, target_score=200)
    play(match, "play 1")

    play(match, "quit, quit, quit")

    assert (match.view(None)["round"], match.to_move) == (3, 1)


def test_with_last_turn_the_last_seat_to_move_starts():
    match = position("1 5 | 1 5 | 5", next_starter="last_turn")

    play(match, "play 1, play 1, draw, quit, quit, quit")

    assert match.to_move == 2


@pytest.mark.parametrize("rule", ["last_played", "last_turn"])
def test_a_seat_that_goes_out_starts_under_either_rule(rule):
    match = position("1 5 | 1 | 5", next_starter=rule)

    play(match, "play 1, play 1")

    assert match.to_move == 1


def test_with_last_turn_a_round_without_a_play_still_changes_the_starter():
    match = position("5 | 5 | 5", next_starter="last_turn")

    play(match, "quit, quit, quit")

    assert (match.to_move, match.view(None)["last_played"]) == (2, 2)
