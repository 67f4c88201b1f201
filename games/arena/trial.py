"""Trying a bot in a few matches, before it plays any that count."""

import time
from collections.abc import Callable
from typing import NamedTuple

from games.arena.faults import describe_fault_in
from games.arena.timing import Timing
from games.bots.autoplay import autoplay, seat_contexts
from games.bots.bot import BadBot, Bot, MissingRuntime, SeatContext
from games.bots.house.careful import careful_bot
from games.bots.process.files import LONGEST_REASON, FileBot
from games.engine.game import AnyGame
from games.engine.options import Options
from games.engine.referee import Referee
from games.engine.replay import History
from players.common.text import printable, shortened

MATCHES = 6
ENOUGH_MOVES, ENOUGH_SECONDS = 20, 10
"""A bot passes early once it has made this many moves, and has also played for this long."""


class Trial(NamedTuple):
    fault: str | None
    """Why it failed, with the position."""
    moves: int = 0
    missing_runtime: str = ""
    """The program, such as node, without which this machine could not start the bot."""
    timing: Timing = Timing()


def try_out(
    bot: FileBot,
    game: AnyGame,
    seats: int,
    options: Options,
    on_wait: Callable[[], None] = lambda: None,
    *,
    match_seconds: float | None = None,
) -> Trial:
    """Load the bot and play it against `careful`, in each seat in turn, up to its first fault."""
    try:
        bot.start(SeatContext(on_wait=on_wait))
    except BadBot as error:
        missing = error.program if isinstance(error, MissingRuntime) else ""
        return Trial(shortened(printable(str(error)), LONGEST_REASON), missing_runtime=missing)
    began, moves, timing = time.monotonic(), 0, Timing()
    fault, is_enough = None, False
    for number in range(MATCHES):
        referee = Referee.start(game, seats, options, f"trial {number}")
        own_seat = number % seats
        contexts = seat_contexts(referee, on_wait=on_wait, match_seconds=match_seconds)
        bots: list[Bot] = [bot if seat == own_seat else careful_bot for seat in range(seats)]
        while referee.to_move is not None and not (fault or is_enough):
            if moves <= 1:  # A program's first move includes its start, which is not play.
                began = time.monotonic()
            moves += referee.to_move == own_seat
            for failed in autoplay(referee, bots, lambda: False, contexts):
                heading = f"It failed at turn {failed.turn} of a trial match of {game.title}:"
                fault = describe_fault_in(History.of(referee), failed, heading)
            is_enough = moves >= ENOUGH_MOVES and time.monotonic() - began >= ENOUGH_SECONDS
        timing = timing.plus(Timing.of_match(contexts[own_seat].move_times))
        if fault or is_enough:
            break
    return Trial(fault, moves, timing=timing)
