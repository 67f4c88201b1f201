from functools import partial

import pytest

from tests.rules.lama.positions import CLASSIC_DECK, deal, dealt, hand, play, position, seen

party = partial(position, edition="party")


def test_the_eighth_card_of_each_value_is_the_special_one():
    deck = list(CLASSIC_DECK)
    deck[7::8] = ["1+", "2+", "3+", "4+", "5+", "6+", "pink"]

    state = dealt(2, edition="party").state

    assert [*state.hands[0], *state.hands[1], *state.discards, *state.stock] == deal(0, deck)


def test_a_plus_card_is_listed_after_its_plain_card_and_pink_last():
    match = party("pink 5+ 4+ 4 3+ 3 2+ | 1", top="3")

    assert match.legal_moves()[:-2] == ["play 3", "play 3+", "play 4", "play 4+", "play pink"]


def test_on_the_discards_a_plus_card_counts_as_its_number():
    assert party("2 3 4 5 | 1", top="3+").legal_moves()[:-2] == ["play 3", "play 4"]


def test_whoever_plays_a_plus_card_takes_another_turn():
    match = party("3+ 6 | 1", top="3")

    play(match, "play 3+")

    assert (match.to_move, match.legal_moves()) == (0, ["draw", "quit"])


def test_the_extra_turn_is_only_one():
    match = party("3+ 4 6 | 1", top="3")

    play(match, "play 3+, play 4")

    assert match.to_move == 1


def test_a_plus_card_that_empties_the_hand_ends_the_round():
    assert play(party("3+ | 1", top="3"), "play 3+")["round_end"]["went_out"] == 0


def test_a_plus_card_as_the_first_discard_has_no_effect():
    match = party("3 6 | 1", top="3+")

    play(match, "play 3")

    assert match.to_move == 1


@pytest.mark.parametrize("top", ["1", "2", "3+", "4", "5", "6", "llama"])
def test_pink_goes_on_anything(top):
    assert party("pink | 1", top=top).legal_moves() == ["play pink", "draw", "quit"]


def test_pink_is_listed_last_even_on_a_llama():
    match = party("pink llama 1 | 1", top="llama")

    assert match.legal_moves()[:-2] == ["play llama", "play 1", "play pink"]


def test_on_the_discards_pink_counts_as_a_llama_and_gives_no_extra_turn():
    match = party("pink 3 | 1 2 6 llama", top="3")

    play(match, "play pink")

    assert (match.to_move, match.legal_moves()[:-2]) == (1, ["play llama", "play 1"])


@pytest.mark.parametrize(
    ("cards", "points"),
    [("4+", 4), ("4 4+", 4), ("llama", 10), ("pink", 20), ("pink llama llama", 20), ("pink 2", 22)],
)
def test_a_plus_card_scores_as_its_number_and_pink_makes_the_llamas_20(cards, points):
    assert play(party(f"1 | {cards}"), "play 1")["round_end"]["points"] == [0, points]


@pytest.mark.parametrize(("before", "after"), [(0, 0), (9, 8), (19, 9), (20, 0), (39, 19)])
def test_going_out_can_give_back_a_pink_token_of_20(before, after):
    match = party("1 | 5", scores=[before, 0])

    play(match, "play 1")

    assert seen(match, "scores")[0] == after


def test_a_hand_shows_each_special_card_after_its_plain_one():
    assert hand(party("pink llama 2 1+ 1 | 1"), 0) == "1 1+ 2 llama pink"
