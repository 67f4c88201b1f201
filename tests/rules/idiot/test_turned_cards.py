"""`chance` turns a card of the stock, and `blind` one of the seat's face-down cards."""

import pytest

from tests.rules.idiot.positions import hand, play, position, seen


def test_chance_needs_a_stock_but_no_pile():
    assert position("5 | 3", stock="9").legal_moves() == ["play 5", "chance"]


def test_a_chance_card_that_fits_counts_as_played():
    match = position("3 3 3 | 4", pile="8", stock="9 4")

    effects = play(match, "chance")

    assert (effects, seen(match, "pile"), match.to_move) == ({"turned": "9"}, ["8", "9"], 1)
    assert (hand(match, 0), seen(match, "stock")) == ("3 3 3", 1)


def test_a_chance_card_that_does_not_fit_is_taken_with_the_pile():
    match = position("3 3 3 | 4", pile="8", stock="7 A")

    effects = play(match, "chance")

    assert effects == {"turned": "7", "picked_up": ["7", "8"]}
    assert (hand(match, 0), seen(match, "pile"), match.to_move) == ("3 3 3 7 8", [], 1)


@pytest.mark.parametrize("seat", ["3 / / A", "/ 3 / A"])
def test_blind_waits_until_the_hand_and_the_face_up_cards_are_gone(seat):
    assert position(f"{seat} | 4", pile="8").legal_moves() == ["pickup"]


def test_blind_is_listed_before_pickup():
    assert position("/ / A | 4", pile="8").legal_moves() == ["blind", "pickup"]


def test_blind_turns_the_face_down_cards_in_order():
    match = position("/ / 9 A 3 | 4", pile="8")

    effects = play(match, "blind")

    assert (effects, seen(match, "pile"), match.to_move) == ({"turned": "9"}, ["8", "9"], 1)
    assert seen(match, "face_down") == [2, 0]


def test_a_last_blind_card_that_does_not_fit_is_taken_with_the_pile():
    match = position("/ / 3 | 4", pile="8")

    effects = play(match, "blind")

    assert effects == {"turned": "3", "picked_up": ["3", "8"]}
    assert (hand(match, 0), match.to_move) == ("3 8", 1)
