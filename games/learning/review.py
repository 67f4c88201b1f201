"""What `learned` makes of a finished match: each seat's prospects, and the moves that it doubts.

Each turn is judged as the bot would have been asked it, from the mover's view and the events so
far. So a move is never blamed for cards that its seat could not see.
"""

import math
from collections.abc import Callable
from heapq import nlargest
from itertools import chain
from typing import TypedDict

from games.bots.house.learned import house_network
from games.engine.game import Event
from games.engine.referee import Referee
from games.engine.replay import History
from games.learning.table import Table

MOST_TURNS = 1000
"""Of a longer match, only the end is judged."""
DOUBTS_A_SEAT = 3
CLEAR_ODDS = 20
"""A move is doubted only if the bot is this many times likelier to make another."""
DECIDED = 0.03
"""Prospects this near to 0 or 1 leave nothing to choose between moves."""


class Doubt(TypedDict):
    turn: int
    preferred: str


class SeatReview(TypedDict):
    prospects: list[tuple[int, float]]
    """The score that it could expect at each of its turns, and at the end the one that it got."""
    doubts: list[Doubt]
    """The clearest first."""


class Review(TypedDict):
    first: int
    """The turn from which the match was judged."""
    seats: list[SeatReview]


def can_review(game: str) -> bool:
    return house_network(game) is not None


def review(history: History, position_at: Callable[[int], Referee] | None = None) -> Review:
    """Judge a match that has a result. `position_at` is a quicker way to a turn than a replay."""
    network = house_network(history.game.name)
    assert network is not None
    end = len(history.moves)
    first = max(0, end - MOST_TURNS)
    referee = position_at(first) if position_at else history.until(first).replay()
    seats: list[SeatReview] = [{"prospects": [], "doubts": []} for _seat in range(history.seats)]
    clarity: dict[int, float] = {}
    forced = set(history.forced)
    seen: list[Event] = []
    for event in chain([None], history.events_from(referee)):
        seen += [event] if event else []
        turn, seat = referee.turn, referee.to_move
        if turn == end or seat is None or referee.has_forfeited(seat):
            continue
        preferences, outlook = network.judge(referee.view(seat), referee.legal_moves(), seen)
        if not preferences:
            continue  # It never learnt this phase of the game.
        prospects = 1 / (1 + math.exp(-outlook))
        seats[seat]["prospects"].append((turn, round(prospects, 3)))
        preferred = max(preferences, key=preferences.__getitem__)
        clarity[turn] = preferences[preferred] - preferences[history.moves[turn]]
        was_open = DECIDED < prospects < 1 - DECIDED
        if was_open and turn not in forced and clarity[turn] > math.log(CLEAR_ODDS):
            seats[seat]["doubts"].append({"turn": turn, "preferred": preferred})
    for each, score in zip(seats, Table(referee).scores(), strict=True):
        each["prospects"].append((end, round(score, 3)))
        each["doubts"] = nlargest(DOUBTS_A_SEAT, each["doubts"], key=lambda d: clarity[d["turn"]])
    return {"first": first, "seats": seats}
