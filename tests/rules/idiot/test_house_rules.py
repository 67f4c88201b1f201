"""One example for each statement about the house rules in docs/rules/idiot.md."""

import pytest

from games.engine.errors import BadOptions
from games.rules.idiot.cards import DECK
from tests.rules.idiot.positions import RANKS, dealt, hand, play, plays, position, seen

EVERY_RANK = " ".join(RANKS)


@pytest.mark.parametrize("name", ["low_card", "skip_card", "clear_card"])
def test_a_house_card_is_a_rank_from_3_to_9(name):
    assert [dealt(**{name: rank}).options[name] for rank in (3, "9", "None")] == ["3", "9", "none"]
    for rank in (2, 10, "J", None):
        with pytest.raises(BadOptions, match=f"{name}: Must be one of: none, 3, 4, 5, 6, 7, 8, 9"):
            dealt(**{name: rank})


@pytest.mark.parametrize(
    ("options", "pile", "fitting"),
    [
        ({"low_card": 7}, "7", "3 4 5 6 7 2 10"),
        ({"low_card": 7}, "7 6", "6 7 8 9 J Q K A 2 10"),
        ({"low_card": 7}, "K", "K A 2 10"),
        ({"clear_card": 3}, "K 3 3", "3 K A 2 10"),
        ({"clear_card": 9}, "9 9", "3 4 5 6 7 8 9 J Q K A 2 10"),
        ({"clear_card": 9, "low_card": 4}, "4 9", "3 4 9 2 10"),
        ({"clear_card": 5, "low_card": 5}, "K", "5 K A 2 10"),
        ({"clear_card": 5, "low_card": 5}, "K 5", "3 4 5 2 10"),
    ],
)
def test_what_fits(options, pile, fitting):
    assert plays(position(f"{EVERY_RANK} | 3", pile=pile, **options)) == fitting.split()


def test_a_clear_card_interrupts_four_of_a_kind_and_four_clear_cards_burn():
    assert "burned" not in play(position("K K 4 | 5", pile="K K 3", clear_card=3), "play K K")
    assert "burned" in play(position("3 3 4 | 5", pile="K 3 3", clear_card=3), "play 3 3")


@pytest.mark.parametrize("below", ["8", "2"])
def test_a_clear_card_does_not_repeat_the_effect_of_the_card_below(below):
    match = position("3 4 | 5 | 6", pile=below, clear_card=3, skip_card=8, two_plays_again=True)

    assert (play(match, "play 3"), match.to_move) == ({}, 1)


@pytest.mark.parametrize(
    ("seats", "table", "move", "skipped", "to_move"),
    [
        ("8 8 4 | 5 | 6 | 7", {}, "play 8 8", 1, 2),
        ("8 9 | 9 | J", {"phase": "lead"}, "play 8", 1, 2),
        ("8 4 | 5", {}, "play 8", 1, 0),
        ("8 4 | | 6 | 7", {"out": [1]}, "play 8", 2, 3),
        ("8 | 5 | 6", {}, "play 8", 1, 2),
        ("8 | 5", {}, "play 8", None, None),
        ("4 4 4 | 5 | 6", {"stock": "8"}, "chance", 1, 2),
        ("/ / 8 4 | 5 | 6", {}, "blind", 1, 2),
        ("/ / 8 4 | 5 | 6", {"pile": "K"}, "blind", None, 1),
        ("8 4 | 5 | 6", {"pile": "8 8 8"}, "play 8", None, 0),
        ("8 | 5 | 6", {"pile": "8 8 8"}, "play 8", None, 1),
    ],
)
def test_who_a_skip_card_skips(seats, table, move, skipped, to_move):
    match = position(seats, skip_card=8, **table)

    assert (play(match, move).get("skipped"), match.to_move) == (skipped, to_move)


@pytest.mark.parametrize("card", ["2", "10", "A"])
def test_under_plain_finish_one_of_the_last_cards_must_be_kept(card):
    assert plays(position(f"{card} {card} | 3", plain_finish=True)) == [card]
    assert position(f"{card} | 3", pile="4", plain_finish=True).legal_moves() == ["pickup"]
    assert plays(position(f"{card} / / 4 | 3", plain_finish=True)) == [card]


def test_a_seat_that_may_not_go_out_passes_on_an_empty_pile():
    match = position("10 10 | 3", pile="4", plain_finish=True)
    play(match, "play 10")

    assert match.legal_moves() == ["pickup"]
    assert (play(match, "pickup"), match.to_move, hand(match, 0)) == ({}, 1, "10")


@pytest.mark.parametrize("card", ["2", "10", "A"])
def test_a_last_blind_card_that_is_not_plain_is_picked_up_with_the_pile(card):
    match = position(f"/ / {card} | 3", pile="4", plain_finish=True)

    assert play(match, "blind") == {"turned": card, "picked_up": ["4", card]}
    assert (match.to_move, seen(match, "out")) == (1, [])


@pytest.mark.parametrize("plain_finish", [True, False])
def test_plain_finish_ends_the_match_when_the_last_plain_card_is_burned(plain_finish):
    match = position("10 A | 2 2 | A", pile="K", plain_finish=plain_finish)
    match.state.burned = [card for card in DECK if card not in ("2", "10", "A")][:-1]

    play(match, "play 10")

    ended = {"places": [1, 3, 1], "scores": None, "reason": "nobody_can_go_out"}
    assert match.result() == (ended if plain_finish else None)
