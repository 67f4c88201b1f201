import pytest

from tests.rules.lama.positions import deal, dealt, play, seen


@pytest.mark.parametrize("seats", range(2, 7))
def test_seats_take_six_cards_each_then_one_card_starts_the_discards(seats):
    match, deck = dealt(seats), deal(0)

    for seat in range(seats):
        assert match.view(seat)["hand"] == sorted(deck[6 * seat : 6 * seat + 6])
    assert seen(match, "discards") == [deck[6 * seats]]
    assert match.state.stock == deck[6 * seats + 1 :]


def test_seat_0_starts_the_first_round_with_nobody_scoring():
    match = dealt(3)

    assert (match.to_move, seen(match, "round"), seen(match, "scores")) == (0, 1, [0, 0, 0])


@pytest.mark.parametrize("number", [1, 2])
def test_each_round_uses_the_next_deal(number):
    match, deck = dealt(2, target_score=200), deal(number)

    for _ in range(number):
        effects = play(match, "quit, quit")

    assert seen(match, "round") == number + 1
    assert match.view(0)["hand"] == sorted(deck[:6])
    assert seen(match, "discards") == [effects["first_discard"]] == [deck[12]]
    assert seen(match, "quit") == [False, False]
