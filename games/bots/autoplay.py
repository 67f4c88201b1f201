"""Letting bots take their turns. A bot gets its view and its legal moves, never the state."""

import traceback
from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.bots.bot import Bot, BotFailure, rng_seed
from games.engine.errors import BadMove
from games.engine.referee import Referee


class Fault(NamedTuple):
    """Why a bot's move was forced."""

    seat: int
    turn: int
    reason: str


def autoplay(
    referee: Referee, bots: Sequence[Bot | None], keep_going: Callable[[], bool] = lambda: True
) -> list[Fault]:
    """Play until the match ends, a seat with no bot is to move, or `keep_going` says to stop."""
    faults = []
    while (seat := referee.to_move) is not None and (bot := bots[seat]) is not None:
        if reason := _take_turn(referee, seat, bot):
            faults.append(Fault(seat, referee.turn, reason))
            referee.force()
        referee.play_forfeited_seats()
        if not keep_going():
            break
    return faults


def _take_turn(referee: Referee, seat: int, bot: Bot) -> str | None:
    """Play the bot's move, or say why there is none."""
    view, legal_moves = referee.view(seat), referee.legal_moves()
    try:
        move = bot(view, legal_moves, rng_seed(referee.seed, seat, referee.turn))
    except BotFailure as failure:
        return str(failure)
    except Exception:
        return traceback.format_exc()
    try:
        referee.play(move)
    except BadMove as error:
        return str(error)
    return None
