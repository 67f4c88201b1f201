import pytest

from games.engine.errors import IllegalMove
from tests.rules.lama.positions import hand, play, position, seen


@pytest.mark.parametrize(
    ("top", "following"),
    [("1", "2"), ("2", "3"), ("3", "4"), ("4", "5"), ("5", "6"), ("6", "llama"), ("llama", "1")],
)
def test_the_same_value_fits_and_then_the_next_in_the_ring(top, following):
    match = position("1 2 3 4 5 6 llama | 1", top=top)

    assert match.legal_moves() == [f"play {top}", f"play {following}", "draw", "quit"]


def test_equal_cards_are_one_move():
    assert position("3 3 3 | 1", top="3").legal_moves() == ["play 3", "draw", "quit"]


def test_a_card_that_is_not_held_cannot_be_played():
    with pytest.raises(IllegalMove):
        position("3 | 4", top="3").play("play 4")


def test_one_card_goes_from_the_hand_to_the_top_of_the_discards():
    match = position("4 4 6 | 1", top="3")

    effects = play(match, "play 4")

    assert (hand(match, 0), seen(match, "discards"), effects) == ("4 6", ["3", "4"], {})


def test_two_cards_cannot_be_played_at_once():
    with pytest.raises(IllegalMove):
        position("4 4 6 | 1", top="3").play("play 4 4")


@pytest.mark.parametrize(("seat", "following"), [(0, 1), (1, 2), (2, 0)])
def test_the_turn_passes_up_the_seats_and_wraps_round(seat, following):
    match = position("1 1 | 1 1 | 1 1", to_move=seat)

    play(match, "play 1")

    assert match.to_move == following


def test_llama_may_be_spelt_with_one_l():
    match = position("llama 3 | 1", top="6")

    play(match, "Play  LAMA")

    assert match.moves == ["play llama"]
