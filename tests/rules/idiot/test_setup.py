import pytest

from games.engine.errors import BadOptions, BadSeatCount
from games.engine.shuffle import shuffled
from tests.rules.idiot.positions import RANKS, SEED, dealt


@pytest.mark.parametrize("seats", [1, 6])
def test_idiot_takes_two_to_five_seats(seats):
    with pytest.raises(BadSeatCount, match=f"2 to 5 seats, not {seats}"):
        dealt(seats)


def test_the_default_options():
    assert dealt().options == {
        "swap": True,
        "two_plays_again": False,
        "move_limit": 1000,
        "low_card": "none",
        "skip_card": "none",
        "clear_card": "none",
        "plain_finish": False,
    }


def test_the_bounds_of_the_move_limit():
    for limit in (50, 10_000):
        assert dealt(move_limit=limit).options["move_limit"] == limit
    for limit in (49, 10_001):
        with pytest.raises(BadOptions, match="move_limit"):
            dealt(move_limit=limit)


@pytest.mark.parametrize("seats", range(2, 6))
def test_each_seat_takes_three_cards_face_down_three_face_up_and_three_in_hand(seats):
    deck = shuffled([rank for rank in RANKS for _ in range(4)], SEED, 0)

    state = dealt(seats).state

    for seat in range(seats):
        cards = deck[9 * seat : 9 * seat + 9]
        assert state.face_down[seat] == cards[:3]
        assert sorted(state.face_up[seat]) == sorted(cards[3:6])
        assert sorted(state.hands[seat]) == sorted(cards[6:])
    assert (state.stock, state.pile) == (deck[9 * seats :], [])
