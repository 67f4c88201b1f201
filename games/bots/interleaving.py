"""Playing a row of matches between the same bots, many at once where that is quicker.

A quick bot file spends most of a move's time on the way through its pipes. With many matches in
flight, one trip carries a question from each. Slow bots gain nothing, and play one match at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from games.bots.autoplay import BotMatch
from games.bots.bot import StatefulBot

MOST_IN_FLIGHT = 64
QUICK_SECONDS = 0.001
"""The mean time of a move, below which matches are interleaved."""
MOVES_BETWEEN_LOOKS = 25


def play_all(
    matches: Iterable[BotMatch], keep_going: Callable[[], bool] = lambda: True
) -> Iterator[BotMatch]:
    """Yield each match, in order, when no bot is left to move in it. They are taken as needed."""
    upcoming = iter(matches)
    in_flight: list[BotMatch] = []
    to_yield: deque[BotMatch] = deque()
    while True:
        interleaving = bool(in_flight) and _should_interleave(in_flight[0])
        room = (MOST_IN_FLIGHT if interleaving else 1) - len(in_flight)
        to_yield += (taken := list(islice(upcoming, max(room, 0))))
        if not to_yield:
            return
        in_flight += taken
        if interleaving:
            go_on = _take_turns_together(in_flight, keep_going)
        else:
            go_on = in_flight[0].play(keep_going, MOVES_BETWEEN_LOOKS)
        in_flight = [match for match in in_flight if match.goes_on]
        while to_yield and not to_yield[0].goes_on:
            yield to_yield.popleft()
        if not go_on:
            return


def _should_interleave(match: BotMatch) -> bool:
    stateful = [bot for bot in match.bots if isinstance(bot, StatefulBot)]
    if not stateful or not all(bot.interleaves for bot in stateful):
        return False
    moves = match.referee.turn - match.first_turn
    return sum(context.seconds for context in match.contexts) < QUICK_SECONDS * moves


def _take_turns_together(in_flight: list[BotMatch], keep_going: Callable[[], bool]) -> bool:
    """Make a move in every match that waits for the same process as the oldest does."""
    oldest = in_flight[0]
    bot, process_index = oldest.bot, oldest.contexts[oldest.seat].process_index
    waiting = [
        m for m in in_flight if m.bot is bot and m.contexts[m.seat].process_index == process_index
    ]
    if not isinstance(bot, StatefulBot):
        return all(match.play(keep_going, most_moves=1) for match in waiting)
    move_requests = [match.move_request() for match in waiting]
    with bot.sent_ahead(move_requests):
        for match, move_request in zip(waiting, move_requests, strict=True):
            match.take_turn(move_request)
            # `keep_going` may take a while, and nothing would watch the bot's process meanwhile.
            if not bot.is_ahead and not keep_going():
                return False
    return True
