import pytest

from games.engine.errors import IllegalMove
from tests.rules.idiot.positions import dealt, hand, play, position, seen


def test_each_seat_swaps_once_from_seat_0_up():
    match = dealt(3)

    for seat in range(3):
        assert (seen(match, "phase"), match.to_move) == ("swap", seat)
        match.play(match.legal_moves()[0])

    assert seen(match, "phase") == "lead"


def test_the_named_cards_lie_face_up_and_the_others_are_the_hand():
    match = position("10 4 2 / 3 K 4 | 5 5 5 / 6 6 6", stock="A", phase="swap")

    effects = play(match, "faceup 10 k 2")

    assert match.moves == ["faceup K 2 10"]
    assert (seen(match, "face_up")[0], hand(match, 0)) == (["K", "2", "10"], "3 4 4")
    assert effects == {}


def test_each_distinct_choice_is_listed_once_by_its_best_card_then_second_then_third():
    match = position("3 10 3 / A 2 3 | 5 5 5 / 6 6 6", phase="swap")

    assert match.legal_moves() == [
        "faceup A 2 10",
        "faceup 3 2 10",
        "faceup 3 A 10",
        "faceup 3 3 10",
        "faceup 3 A 2",
        "faceup 3 3 2",
        "faceup 3 3 A",
        "faceup 3 3 3",
    ]


@pytest.mark.parametrize("move", ["faceup 3 4", "faceup 3 3 4", "faceup 3 4 A", "play 3"])
def test_a_swap_names_exactly_three_of_the_six_visible_cards(move):
    with pytest.raises(IllegalMove):
        position("3 4 5 / 6 7 8 / A A A | 9 9 9 / J J J", phase="swap").play(move)


def test_without_swap_the_match_opens_with_the_lead():
    match = dealt(3, swap=False)

    assert seen(match, "phase") == "lead"
    assert seen(match, "face_up") == seen(dealt(3), "face_up")
