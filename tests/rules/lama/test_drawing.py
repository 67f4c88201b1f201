from tests.rules.lama.positions import hand, play, position, seen


def test_drawing_takes_the_next_card_of_the_stock():
    match = position("5 | 5", stock="3 4")

    play(match, "draw")

    assert (hand(match, 0), seen(match, "stock")) == ("3 5", 1)


def test_the_table_does_not_see_the_drawn_card():
    assert play(position("5 | 5"), "draw") == {}


def test_drawing_ends_the_turn_even_if_the_card_fits():
    match = position("5 | 5", top="1", stock="1")

    play(match, "draw")

    assert match.to_move == 1


def test_an_empty_stock_is_not_refilled():
    match = position("1 5 | 1 5", top="1", stock="3")

    play(match, "play 1, play 1, draw")

    assert match.legal_moves() == ["quit"]


def test_the_last_seat_in_the_round_cannot_draw():
    assert position("1 5 | 5 | 5", quit=[1, 2]).legal_moves() == ["play 1", "quit"]


def test_one_other_seat_in_the_round_is_enough_to_draw():
    assert position("5 | 5 | 5", quit=[1]).legal_moves() == ["draw", "quit"]
