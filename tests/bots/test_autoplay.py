import pytest

from games.bots.autoplay import Fault, autoplay
from games.bots.bot import BotFailure, rng_seed
from games.bots.house.simple import greedy_bot, random_bot
from tests.engine.matches import history_of, take_turns, toy


def last_bot(view, legal_moves, rng_seed):
    return legal_moves[-1]


def answering(answer):
    return lambda view, legal_moves, rng_seed: answer


def raising(error):
    def bot(view, legal_moves, rng_seed):
        raise error

    return bot


def test_bots_play_their_own_seats_to_the_end():
    match = toy(2, hand_size=2)
    match.state.hands = [["a", "b"], ["c", "d"]]

    faults = autoplay(match, [last_bot, greedy_bot])

    assert match.moves == ["play b", "play c", "play a", "play d"]
    assert (faults, match.forced, match.result()["reason"]) == ([], [], "completed")


def test_play_stops_at_a_seat_with_no_bot():
    match = toy()

    autoplay(match, [greedy_bot, greedy_bot, None])

    assert (match.turn, match.to_move) == (2, 2)


def test_play_stops_when_told_to():
    match = toy(2)

    autoplay(match, [greedy_bot] * 2, keep_going=lambda: match.turn < 3)

    assert match.turn == 3


def test_a_bot_is_given_its_view_its_legal_moves_and_a_seed_of_its_own():
    match, given = take_turns(toy(), "cccc"), []
    expected = (match.view(1), match.legal_moves(), rng_seed(match.seed, seat=1, turn=4))

    autoplay(match, [None, lambda *arguments: given.append(arguments) or arguments[1][0], None])

    assert given == [expected]


def test_the_bot_seed_differs_by_match_seat_and_turn_and_fits_a_double():
    seeds = {rng_seed(seed, seat, turn) for seed in "ab" for seat in range(2) for turn in range(9)}

    assert len(seeds) == 36
    assert max(seeds) < 2**53


def test_an_interrupted_rerun_plays_the_same_match():
    whole, in_steps = toy(), toy()

    autoplay(whole, [random_bot] * 3)
    for _ in whole.moves:
        autoplay(in_steps, [random_bot] * 3, keep_going=lambda: False)

    assert in_steps == whole


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (raising(ZeroDivisionError("oops")), "ZeroDivisionError: oops"),
        (answering("play a a"), "'play a a' is not legal now"),
        (answering("fold"), "'fold' is not a move"),
        (answering(None), "None is not a move"),
    ],
)
def test_a_bot_that_fails_has_its_move_forced_and_is_told_why(bot, reason):
    match = toy(2)

    [fault] = autoplay(match, [bot, None])

    assert (fault.seat, fault.turn, match.forced) == (0, 0, [0])
    assert reason in fault.reason


def test_a_bot_failure_is_reported_without_a_traceback():
    assert autoplay(toy(2), [raising(BotFailure("Too slow.")), None]) == [Fault(0, 0, "Too slow.")]


def test_a_bot_cannot_make_a_move_legal_by_adding_it_to_the_list():
    def cheat(view, legal_moves, rng_seed):
        legal_moves.append("play a a")
        return "play a a"

    assert len(autoplay(toy(2), [cheat, None])) == 1


def test_after_three_failures_the_bot_is_no_longer_asked_and_the_others_finish():
    match = toy()

    faults = autoplay(match, [answering("fold"), greedy_bot, greedy_bot])

    assert [fault.turn for fault in faults] == [0, 3, 6]
    assert (match.forced, match.result()["places"][0]) == ([0, 3, 6, 9, 12], 3)


def test_a_match_still_replays_when_a_bot_has_resigned_on_its_turn():
    match = toy()
    match.forfeit(0)

    autoplay(match, [last_bot] * 3)

    assert history_of(match).replay() == match
