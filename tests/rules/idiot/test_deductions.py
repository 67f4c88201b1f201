"""`known` and `floors`: what an attentive spectator can tell about the hands."""

from collections import Counter
from random import Random

import pytest

from games.rules.idiot.cards import WORTH
from tests.rules.contract import playthrough
from tests.rules.idiot.positions import dealt, play, position, seen


def test_cards_picked_up_are_known_until_they_are_played():
    match = position("3 | 4 A", pile="2 9 9")

    play(match, "pickup")
    assert seen(match, "known") == [["9", "9", "2"], []]

    play(match, "play 4, play 9")
    assert seen(match, "known") == [["9", "2"], []]


def test_a_turned_card_that_did_not_fit_is_known():
    match = position("3 3 3 | 4", pile="9", stock="5")

    play(match, "chance")

    assert seen(match, "known") == [["5", "9"], []]


def test_a_drawn_card_is_not_known():
    match = position("3 4 5 | 4", stock="K")

    play(match, "play 3")

    assert seen(match, "known") == [[], []]


def test_known_cards_do_not_give_away_a_hidden_twin():
    match = position("9 | 4 A", pile="9")

    play(match, "pickup, play 4, play 9")

    assert seen(match, "known") == [[], []]


def test_face_up_cards_swapped_into_the_hand_are_known():
    match = position("A K 5 / 3 4 Q | 6 6 6 / 7 7 7", phase="swap")

    play(match, "faceup Q K A")

    assert seen(match, "known") == [["3", "4"], []]


def test_the_lead_shows_that_no_hand_has_a_worse_card_nor_an_earlier_seat_an_equal_one():
    match = position("7 8 9 | 5 K A | 5 6 J", phase="lead", to_move=1)
    assert seen(match, "floors") == [[], [], []]

    play(match, "play 5")

    assert seen(match, "floors") == [["6", "6", "6"], ["5", "5"], ["5", "5", "5"]]


def test_a_floor_goes_with_each_card_played_that_could_be_one_of_those_held_at_the_lead():
    match = position("5 K A | 2 8 9", stock="3 4 4 4", phase="lead")

    play(match, "play 5, play 2, play 3")

    assert seen(match, "floors") == [["5", "5"], ["5", "5"]]


@pytest.mark.parametrize("swap", [True, False])
@pytest.mark.parametrize("seats", range(2, 6))
def test_the_deductions_are_true_throughout_a_match(seats, swap):
    match = dealt(seats, swap=swap)

    for _ in playthrough(match, Random(0)):
        view = match.view(None)
        for hand, known, floors in zip(
            match.state.hands, view["known"], view["floors"], strict=True
        ):
            assert Counter(known) <= Counter(hand)
            unseen = list((Counter(hand) - Counter(known)).elements())
            for floor in floors:
                assert sum(WORTH[card] >= WORTH[floor] for card in unseen) >= len(floors)
