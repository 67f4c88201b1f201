import pytest

from tests.rules.idiot.positions import hand, play, position, seen


def test_a_seat_draws_up_to_three_and_the_table_sees_only_how_many():
    match = position("5 5 6 | 3", stock="K Q J")

    effects = play(match, "play 5 5")

    assert (hand(match, 0), seen(match, "stock"), effects) == ("6 Q K", 1, {"drew": 2})


@pytest.mark.parametrize("rest", ["6 7 8", "6 7 8 9"])
def test_a_seat_with_three_or_more_draws_nothing(rest):
    match = position(f"5 {rest} | 3", stock="K Q")

    assert (play(match, "play 5"), hand(match, 0)) == ({}, rest)


def test_drawing_stops_when_the_stock_runs_out():
    match = position("5 5 5 | 3", stock="K")

    assert (play(match, "play 5 5 5"), hand(match, 0)) == ({"drew": 1}, "K")


def test_a_seat_draws_before_it_moves_again():
    match = position("10 5 6 | 3", stock="K Q")

    play(match, "play 10")

    assert (match.to_move, hand(match, 0)) == (0, "5 6 K")
