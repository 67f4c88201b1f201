"""A finished match reviewed by `learned`: each seat's expected score, and questionable moves.

Each turn is evaluated from the mover's view and the events so far, as if the bot were playing it.
So a move is never criticised because of cards that its seat could not see.
"""

import math
from collections.abc import Callable, Iterator
from heapq import nlargest
from itertools import chain
from typing import NamedTuple, TypedDict

from games.bots.house.learned import house_network
from games.engine.game import AnyGame, Event, Result
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.validation import GAME_ERROR
from games.learning.encoded_match import EncodedMatch

MOST_TURNS = 1000
"""In a longer match, only this many turns at the end are evaluated."""
QUESTIONED_MOVES_PER_SEAT = 3
CLEAR_ODDS = 20
"""A move is questioned only if the network finds another this many times likelier."""
DECIDED = 0.03
"""No move is questioned when the expected score is this close to 0 or 1."""


class TurnEvaluation(NamedTuple):
    """The network's evaluation of one turn."""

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
    """The seat's expected score at each of its turns, and its actual score at the end."""
    doubts: list[QuestionedMove]
    """The questioned moves, with the highest `clarity` first."""


class Review(TypedDict):
    first: int
    """The first turn that was evaluated."""
    seats: list[SeatReview]


def can_review(game: AnyGame, result: Result | None) -> bool:
    return bool(game.weights and result and result["reason"] != GAME_ERROR)


def review(history: History, position_at: Callable[[int], Referee] | None = None) -> Review:
    """Review a match that has a result. `position_at` reaches a turn faster than a replay."""
    end = len(history.moves)
    first = max(0, end - MOST_TURNS)
    referee = position_at(first) if position_at else history.until(first).replay()
    evaluations = list(_evaluations(history, referee))
    seats: list[SeatReview] = []
    for seat, score in enumerate(EncodedMatch(referee).scores()):
        own = [each for each in evaluations if each.seat == seat]
        marks = [*((each.turn, each.prospects) for each in own), (end, score)]
        questioned = nlargest(
            QUESTIONED_MOVES_PER_SEAT, filter(_is_questionable, own), key=lambda each: each.clarity
        )
        seats.append(
            {
                "prospects": [(turn, round(prospects, 3)) for turn, prospects in marks],
                "doubts": [{"turn": each.turn, "preferred": each.preferred} for each in questioned],
            }
        )
    return {"first": first, "seats": seats}


def _evaluations(history: History, referee: Referee) -> Iterator[TurnEvaluation]:
    """Advance the referee to the end, and evaluate each turn of a seat that has not forfeited."""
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
            continue  # The network was not trained on this phase of the game.
        preferred = max(preferences, key=preferences.__getitem__)
        chosen = preferred if turn in forced else history.game.normalise(history.moves[turn])
        clarity = preferences[preferred] - preferences[chosen]
        yield TurnEvaluation(turn, seat, (1 + math.tanh(outlook / 2)) / 2, preferred, clarity)


def _is_questionable(evaluation: TurnEvaluation) -> bool:
    is_undecided = DECIDED < evaluation.prospects < 1 - DECIDED
    return is_undecided and evaluation.clarity > math.log(CLEAR_ODDS)
