"""Playing a row of matches between the same bots, many at once where that is quicker.

A quick bot file spends most of a move's time on the way through its pipes. With many matches in
flight, one trip carries a question from each. Slow bots gain nothing, and play one match at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from games.bots.autoplay import BotMatch
from games.bots.bot import Follower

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
        interleaving = bool(in_flight) and _gains_by_company(in_flight[0])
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


def _gains_by_company(match: BotMatch) -> bool:
    followers = [bot for bot in match.bots if isinstance(bot, Follower)]
    if not followers or not all(bot.interleaves for bot in followers):
        return False
    moves = match.referee.turn - match.first_turn
    return sum(sitting.seconds for sitting in match.sittings) < QUICK_SECONDS * moves


def _take_turns_together(in_flight: list[BotMatch], keep_going: Callable[[], bool]) -> bool:
    """Make a move in every match that waits for the same process as the oldest does."""
    oldest = in_flight[0]
    bot, lane = oldest.bot, oldest.sittings[oldest.seat].lane
    waiting = [m for m in in_flight if m.bot is bot and m.sittings[m.seat].lane == lane]
    if not isinstance(bot, Follower):
        return all(match.play(keep_going, most_moves=1) for match in waiting)
    questions = [match.question() for match in waiting]
    with bot.sent_ahead(questions):
        for match, question in zip(waiting, questions, strict=True):
            match.take_turn(question)
            # `keep_going` may take a while, and nothing would watch the bot's process meanwhile.
            if not bot.is_ahead and not keep_going():
                return False
    return True
