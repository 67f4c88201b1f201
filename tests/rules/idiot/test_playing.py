import pytest

from games.engine.errors import IllegalMove
from tests.rules.idiot.positions import RANKS, hand, play, plays, position, seen

EVERY_RANK = " ".join(RANKS)


@pytest.mark.parametrize(
    ("pile", "fitting"),
    [
        ("", "3 4 5 6 7 8 9 J Q K A 2 10"),
        ("A 2", "3 4 5 6 7 8 9 J Q K A 2 10"),
        ("3 7", "7 8 9 J Q K A 2 10"),
        ("9", "9 J Q K A 2 10"),
        ("J", "J Q K A 2 10"),
        ("A", "A 2 10"),
    ],
)
def test_a_card_fits_if_it_is_at_least_the_top_card_or_a_2_or_a_10(pile, fitting):
    assert plays(position(f"{EVERY_RANK} | 3", pile=pile)) == fitting.split()


def test_plays_are_listed_by_worth_the_largest_set_first_then_chance_and_pickup():
    match = position("2 5 K 5 5 | 3", pile="4", stock="9")

    assert match.legal_moves() == [
        "play 5 5 5",
        "play 5 5",
        "play 5",
        "play K",
        "play 2",
        "chance",
        "pickup",
    ]


def test_a_play_is_of_one_rank():
    with pytest.raises(IllegalMove):
        position("5 6 | 3").play("play 5 6")


def test_played_cards_go_on_the_pile_and_the_turn_passes():
    match = position("5 5 5 K | 3", pile="4")

    effects = play(match, "play 5 5")

    assert (hand(match, 0), seen(match, "pile")) == ("5 K", ["4", "5", "5"])
    assert (match.to_move, effects) == (1, {})


def test_the_turn_wraps_round():
    match = position("3 | 3 | 5 6", to_move=2)

    play(match, "play 5")

    assert match.to_move == 0


def test_face_up_cards_wait_for_an_empty_hand_even_if_no_hand_card_fits():
    assert position("3 / A | 3", pile="K").legal_moves() == ["pickup"]


def test_hand_and_face_up_cards_are_never_played_together():
    assert plays(position("5 / 5 5 | 3")) == ["5"]


def test_with_an_empty_hand_the_face_up_cards_are_played():
    match = position("/ 3 9 9 / A | 3", pile="8")
    assert match.legal_moves() == ["play 9 9", "play 9", "pickup"]

    play(match, "play 9 9")

    assert seen(match, "face_up")[0] == ["3"]
