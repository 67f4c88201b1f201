"""What `learned` makes of a finished match: each seat's prospects, and the moves that it doubts.

Each turn is judged as the bot would have been asked it, from the mover's view and the events so
far. So a move is never blamed for cards that its seat could not see.
"""

import math
from collections.abc import Callable, Iterator
from heapq import nlargest
from itertools import chain
from typing import NamedTuple, TypedDict

from games.bots.house.learned import house_network
from games.engine.game import Event
from games.engine.referee import Referee
from games.engine.replay import History
from games.learning.encoded_match import EncodedMatch

MOST_TURNS = 1000
"""Of a longer match, only the end is judged."""
DOUBTS_A_SEAT = 3
CLEAR_ODDS = 20
"""A move is doubted only if the network finds another this many times likelier."""
DECIDED = 0.03
"""Prospects this near to 0 or 1 leave nothing to choose between moves."""


class TurnEvaluation(NamedTuple):
    """Of one turn."""

    turn: int
    seat: int
    prospects: float
    preferred: str
    clarity: float
    """The log odds of the preferred move against the one made, or 0 if that was forced."""


class QuestionedMove(TypedDict):
    turn: int
    preferred: str


class SeatReview(TypedDict):
    prospects: list[tuple[int, float]]
    """The score that it could expect at each of its turns, and at the end the one that it got."""
    doubts: list[QuestionedMove]
    """The clearest first."""


class Review(TypedDict):
    first: int
    """The turn from which the match was judged."""
    seats: list[SeatReview]


def can_review(game: str) -> bool:
    return house_network(game) is not None


def review(history: History, position_at: Callable[[int], Referee] | None = None) -> Review:
    """Judge a match that has a result. `position_at` is a quicker way to a turn than a replay."""
    end = len(history.moves)
    first = max(0, end - MOST_TURNS)
    referee = position_at(first) if position_at else history.until(first).replay()
    evaluations = list(_evaluations(history, referee))
    seats: list[SeatReview] = []
    for seat, score in enumerate(EncodedMatch(referee).scores()):
        own = [each for each in evaluations if each.seat == seat]
        marks = [*((each.turn, each.prospects) for each in own), (end, score)]
        doubted = nlargest(DOUBTS_A_SEAT, filter(_is_doubt, own), key=lambda each: each.clarity)
        seats.append(
            {
                "prospects": [(turn, round(prospects, 3)) for turn, prospects in marks],
                "doubts": [{"turn": each.turn, "preferred": each.preferred} for each in doubted],
            }
        )
    return {"first": first, "seats": seats}


def _evaluations(history: History, referee: Referee) -> Iterator[TurnEvaluation]:
    """Play the referee on to the end, and judge each turn of a seat that is still competing."""
    network, forced = house_network(history.game.name), set(history.forced)
    assert network is not None
    seen: list[Event] = []
    for event in chain([None], history.events_from(referee)):
        seen += [event] if event else []
        turn, seat = referee.turn, referee.to_move
        if turn == len(history.moves) or seat is None or referee.has_forfeited(seat):
            continue
        preferences, outlook = network.evaluate(referee.view(seat), referee.legal_moves(), seen)
        if not preferences:
            continue  # It never learnt this phase of the game.
        preferred = max(preferences, key=preferences.__getitem__)
        chosen = (
            preferred if turn in forced else history.game.notation.normalise(history.moves[turn])
        )
        clarity = preferences[preferred] - preferences[chosen]
        yield TurnEvaluation(turn, seat, (1 + math.tanh(outlook / 2)) / 2, preferred, clarity)


def _is_doubt(opinion: TurnEvaluation) -> bool:
    return DECIDED < opinion.prospects < 1 - DECIDED and opinion.clarity > math.log(CLEAR_ODDS)
