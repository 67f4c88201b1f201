"""A Monte Carlo bot for any game: guess the hidden cards, try each move, and play on."""

import math
import pickle
from dataclasses import dataclass
from random import Random
from typing import Any

from games.engine.game import AnyGame, Result, View
from games.engine.scoring import score
from games.rules import get_game

CLEAR_GAIN = 1.0
"""By how many standard errors a move must beat the strategy's own choice to replace it."""

SAMPLES_PER_CULL = 6

LEAD_SCALE = 12
"""In a match that is not over, a lead of this many points counts as odds of e to 1."""


@dataclass(slots=True)
class Rival:
    """A move, and what it has gained over the strategy's choice in the same imagined states."""

    move: str
    samples: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, gain: float) -> None:
        self.samples += 1
        self.total += gain
        self.squares += gain * gain

    def gain(self, errors: float) -> float:
        """The mean gain, moved by so many standard errors."""
        return (self.total + errors * math.sqrt(self.squares)) / self.samples


@dataclass(frozen=True)
class SearchBot:
    simulations: int
    """The most playouts for one move."""

    def __call__(self, view: View, legal_moves: list[str], rng_seed: int) -> str:
        game = get_game(view["game"])
        habit = game.strategy(view, legal_moves)
        if game.imagine is None:
            return habit
        rng = Random(rng_seed)
        rivals = [Rival(move) for move in legal_moves if move != habit]
        budget, samples = self.simulations, 0
        while rivals and budget > len(rivals):
            # Every move meets the same cards, so luck cancels. Unpickling is the quickest copy.
            world = pickle.dumps(game.imagine(view, rng))
            par = _playout(game, view, pickle.loads(world), habit)
            for rival in rivals:
                rival.add(_playout(game, view, pickle.loads(world), rival.move) - par)
            budget -= len(rivals) + 1
            samples += 1
            if samples % SAMPLES_PER_CULL == 0:
                rivals = [rival for rival in rivals if rival.gain(+0.5) > 0]
        better = [rival for rival in rivals if rival.samples and rival.gain(-CLEAR_GAIN) > 0]
        return max(better, key=lambda rival: rival.total).move if better else habit


def _playout(game: AnyGame, view: View, state: Any, move: str) -> float:
    """Make the move, let the strategy play all seats, and value the outcome for the viewer."""
    scores = game.result(state)["scores"]
    effects = game.apply(state, move)
    while (seat := state.to_move) is not None:
        if scores and effects and (result := game.result(state))["scores"] != scores:
            return _prospects(result, view["seat"])
        moves = game.legal_moves(state)
        if len(moves) > 1:
            move = game.strategy(
                {**view, "seat": seat, "to_move": seat, **game.view(state, seat)}, moves
            )
        else:
            move = moves[0]
        effects = game.apply(state, move)
    return float(score(game.result(state)["places"], view["seat"]))


def _prospects(result: Result, seat: int) -> float:
    """The share of its opponents that a seat can hope to beat from these running scores."""
    places, scores = result["places"], result["scores"]
    assert scores is not None
    # The places say which way is up: some games are won by the lowest score.
    leads = [
        math.copysign(scores[seat] - scores[other], places[other] - places[seat])
        for other in range(len(places))
        if other != seat
    ]
    return sum(1 + math.tanh(lead / LEAD_SCALE / 2) for lead in leads) / 2 / len(leads)
