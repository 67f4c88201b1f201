from dataclasses import replace

import pytest

from games.engine.errors import BadRecord
from tests.engine.matches import finish, history_of, take_turns, toy


def eventful():
    """Seat 0 forfeits by three forced moves, and seat 2 resigns straight after."""
    match = take_turns(toy(4), "fccc fcfc f")
    match.forfeit(2)
    return finish(match)


def resigned(script, *seats):
    match = take_turns(toy(), script)
    for seat in seats:
        match.forfeit(seat)
    return match


@pytest.mark.parametrize(
    "match",
    [
        pytest.param(toy(), id="not begun"),
        pytest.param(take_turns(toy(), "fcc fc"), id="under way"),
        pytest.param(finish(toy()), id="finished"),
        pytest.param(eventful(), id="with forfeits"),
        pytest.param(resigned("", 1), id="resigned before a move"),
        pytest.param(resigned("cc", 2, 0), id="ended by two resignations"),
    ],
)
def test_a_replay_is_the_match_again(match):
    assert history_of(match).replay() == match


def test_each_move_has_an_event_with_its_effects():
    history = replace(history_of(toy(2)), moves=["play q", "Play R", "play e"], forced=[2])

    assert list(history.events()) == [
        {"turn": 0, "seat": 0, "move": "play q", "forced": False},
        {"turn": 1, "seat": 1, "move": "play r", "forced": False, "beat": "q"},
        {"turn": 2, "seat": 0, "move": "play e", "forced": True},
    ]


HONEST = history_of(eventful())
STRUCK_OUT, RESIGNED = HONEST.forfeits
DO_NOT_FOLLOW = "do not follow from the moves"


@pytest.mark.parametrize(
    ("tampering", "complaint"),
    [
        pytest.param({"seed": "other"}, "Turn 0", id="another seed"),
        pytest.param({"moves": [HONEST.moves[0], "fold"]}, "Turn 1: 'fold'", id="not a move"),
        pytest.param({"moves": HONEST.moves[:1] * 2}, "Turn 1.*not legal", id="an illegal move"),
        pytest.param({"moves": [*HONEST.moves, "play a"]}, "is over", id="a move after the end"),
        pytest.param({"forced": [0, 1]}, "Turn 1.*not the first legal", id="a choice as forced"),
        pytest.param({"forced": HONEST.forced[:-1]}, "has forfeited", id="forced as a choice"),
        pytest.param({"forced": [*HONEST.forced, 99]}, DO_NOT_FOLLOW, id="forced after the end"),
        pytest.param({"forfeits": [RESIGNED]}, DO_NOT_FOLLOW, id="a forfeit left out"),
        pytest.param({"forfeits": [RESIGNED, STRUCK_OUT]}, DO_NOT_FOLLOW, id="forfeits swapped"),
        pytest.param(
            {"forfeits": [*HONEST.forfeits, RESIGNED]}, DO_NOT_FOLLOW, id="a forfeit repeated"
        ),
        pytest.param(
            {"forfeits": [*HONEST.forfeits, {"seat": 1, "turn": len(HONEST.moves)}]},
            "is over",
            id="a resignation after the end",
        ),
    ],
)
def test_a_tampered_history_is_refused(tampering, complaint):
    with pytest.raises(BadRecord, match=complaint):
        replace(HONEST, **tampering).replay()


def test_a_seat_that_is_not_at_the_table_cannot_end_the_match_by_resigning():
    with pytest.raises(BadRecord, match="no seat 7"):
        replace(history_of(toy(2)), forfeits=[{"seat": 7, "turn": 0}]).replay()
