from tests.rules.idiot.positions import dealt, play, position, seen


def with_one_move_left(seats, **rest):
    match = position(seats, **rest)
    match.state.moves_left = 1
    return match


def test_the_match_stops_after_that_many_moves_swaps_included():
    match = dealt(2, move_limit=50)

    for left in range(50, 0, -1):
        assert seen(match, "moves_left") == left
        match.play(match.legal_moves()[-1])

    assert (match.to_move, match.result()["reason"]) == (None, "move_limit")


def test_seats_still_in_follow_those_that_are_out_by_fewest_cards_anywhere():
    match = with_one_move_left("3 4 4 4 | 5 / 6 6 / 7 | / / 8 8 | ", out=[3])

    play(match, "play 3")

    assert match.result() == {"places": [3, 4, 2, 1], "scores": None, "reason": "move_limit"}


def test_equal_counts_share_a_place():
    match = with_one_move_left("3 4 | / / 8 | 5 5")

    play(match, "play 3")

    assert match.result()["places"] == [1, 1, 3]


def test_a_match_that_ends_on_the_last_allowed_move_is_completed():
    match = with_one_move_left("3 | 4")

    play(match, "play 3")

    assert match.result()["reason"] == "completed"
