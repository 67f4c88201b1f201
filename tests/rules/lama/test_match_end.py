from tests.rules.lama.positions import hand, play, position, seen


def test_the_match_goes_on_at_39():
    match = position("1 | 5", scores=[0, 34])

    play(match, "play 1")

    assert (match.result(), seen(match, "round")) == (None, 2)


def test_the_match_ends_at_40_and_the_lowest_score_wins():
    match = position("1 | 5 | 2", scores=[30, 35, 3])

    play(match, "play 1")

    assert match.result() == {"places": [2, 3, 1], "scores": [20, 40, 5], "reason": "completed"}


def test_equal_scores_share_a_place():
    match = position("2 | 3 | llama", scores=[5, 4, 39])

    play(match, "quit, quit, quit")

    assert match.result()["places"] == [1, 1, 3]


def test_the_target_score_can_be_chosen():
    match = position("1 | 5", target_score=5)

    play(match, "play 1")

    assert match.result()["reason"] == "completed"


def test_the_round_limit_ends_the_match():
    match = position("1 | 5", round_limit=2, target_score=200)
    play(match, "play 1")
    assert match.result() is None

    play(match, "quit, quit")

    assert match.result()["reason"] == "round_limit"


def test_a_match_cut_short_is_still_ranked_by_score():
    match = position("5 | 2", round_limit=1)

    play(match, "quit, quit")

    assert match.result() == {"places": [2, 1], "scores": [5, 2], "reason": "round_limit"}


def test_reaching_the_target_in_the_last_round_completes_the_match():
    match = position("1 | 5", round_limit=1, target_score=5)

    play(match, "play 1")

    assert match.result()["reason"] == "completed"


def test_the_view_stays_on_the_last_round_with_the_final_scores():
    match = position("2 | 5", top="1", scores=[0, 39])

    effects = play(match, "play 2")

    assert (seen(match, "round"), seen(match, "to_move")) == (1, None)
    assert (hand(match, 1), seen(match, "discards")) == ("5", ["1", "2"])
    assert seen(match, "scores") == [0, 44]
    assert "first_discard" not in effects
