import pytest

from tests.rules.idiot.positions import play, position, seen


@pytest.mark.parametrize("card", ["5", "A", "2", "10"])
@pytest.mark.parametrize("where", ["{}", "/ {}", "/ / {}"])
def test_any_card_may_be_the_last_and_the_turn_passes_even_after_a_burn(where, card):
    match = position(f"{where.format(card)} | 3 | 3", two_plays_again=True)

    effects = match.play(match.legal_moves()[0])

    assert (effects["place"], seen(match, "out"), match.to_move) == (1, [0], 1)


@pytest.mark.parametrize("seat", ["5 / 3", "5 / / 3"])
def test_a_seat_with_cards_on_the_table_is_still_in(seat):
    match = position(f"{seat} | 3")

    play(match, "play 5")

    assert seen(match, "out") == []


def test_the_turn_skips_seats_that_are_out():
    match = position(" | 3 | 5 6 | ", out=[3, 0], to_move=2)

    play(match, "play 5")

    assert match.to_move == 1


def test_places_follow_the_order_of_going_out_and_the_idiot_is_last():
    match = position("6 | 3 | 5", to_move=2)

    effects = play(match, "play 5, play 6")

    assert (effects, seen(match, "out"), match.to_move) == ({"place": 2}, [2, 0], None)
    assert match.result() == {"places": [2, 3, 1], "scores": None, "reason": "completed"}
