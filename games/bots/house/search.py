"""A Monte Carlo bot for any game: guess what is hidden, try each move, and play on."""

import math
import pickle
from dataclasses import dataclass
from random import Random

from games.bots.house.fallback import or_first_move
from games.engine.game import AnyGame, GameState, Result, View
from games.engine.scoring import score
from games.rules import get_game

MOVES_PER_SIMULATION = 15
"""A budget of moves beside that of playouts, as long ones cost the most and tell the least."""

LONGEST_PLAYOUT = 200
SAMPLES_PER_CULL = 4

FEWEST_SAMPLES = 8
"""The guesses needed to overrule the strategy. With fewer, some move looks better by luck."""

LEAD_SCALE = 10
"""In a match that is not over, a lead of this many points counts as odds of e to 1."""


@dataclass(slots=True)
class Candidate:
    """A move, and its gains over the strategy's own choice with the same hidden cards."""

    move: str
    gain: float = 0.0
    squares: float = 0.0

    def add(self, gain: float) -> None:
        self.gain += gain
        self.squares += gain * gain

    @property
    def noise(self) -> float:
        """The standard error of `gain`, were the two moves equally good."""
        return math.sqrt(self.squares)


@dataclass(frozen=True)
class SearchBot:
    simulations: int
    """The most playouts for one move."""

    def __call__(self, view: View, legal_moves: list[str], rng_seed: int) -> str:
        game = get_game(view["game"])
        return or_first_move(
            game, legal_moves, lambda: self._search(game, view, legal_moves, Random(rng_seed))
        )

    def _search(self, game: AnyGame, view: View, legal_moves: list[str], rng: Random) -> str:
        habit = game.strategy(view, legal_moves)
        if game.imagine is None:
            return habit
        playouts = Playouts(game, view, self.simulations, rng)
        candidates = [Candidate(move) for move in legal_moves if move != habit]
        samples = 0
        while candidates and playouts.can_afford(len(candidates) + 1):
            # Every move meets the same cards, so luck cancels. Unpickling is the quickest copy.
            world = pickle.dumps(game.imagine(view, rng))
            par = playouts.run(pickle.loads(world), habit)
            for candidate in candidates:
                candidate.add(playouts.run(pickle.loads(world), candidate.move) - par)
            samples += 1
            if samples % SAMPLES_PER_CULL == 0:
                candidates = [each for each in candidates if each.gain > -each.noise]
        if samples < FEWEST_SAMPLES:
            return habit
        # The best of several noisy means is often just the luckiest, so only a clear gain counts.
        better = [each for each in candidates if each.gain > each.noise]
        return max(better, key=lambda each: each.gain).move if better else habit


class Playouts:
    """One decision's playouts, and what is left of their budget."""

    def __init__(self, game: AnyGame, view: View, simulations: int, rng: Random) -> None:
        self.game, self.view = game, view
        self.strategy = game.strategy if game.has_strategy else lambda _, moves: rng.choice(moves)
        self.runs_left = simulations
        self.moves_left = simulations * MOVES_PER_SIMULATION

    def can_afford(self, runs: int) -> bool:
        return runs <= self.runs_left and self.moves_left > 0

    def run(self, state: GameState, move: str) -> float:
        """Make the move, let the strategy play every seat, and say how the viewer fared, 0 to 1.

        Without a strategy, the seats move at random.
        A game that keeps a running score is played only until the score changes: beyond that,
        fresh luck would drown the move's effect.
        """
        game, me = self.game, self.view["seat"]
        self.runs_left -= 1
        scores = game.result(state).get("scores")
        for _turn in range(LONGEST_PLAYOUT):
            self.moves_left -= 1
            effects = game.apply(state, move)
            if (seat := state.to_move) is None:
                break
            if scores and effects and game.result(state)["scores"] != scores:
                return _prospects(game.complete_result(state), me)
            move = self._choose(state, seat)
        return float(score(game.result(state)["places"], me))

    def _choose(self, state: GameState, seat: int) -> str:
        moves = self.game.legal_moves(state)
        if len(moves) == 1:
            return moves[0]
        view = self.view.copy()
        view.update(self.game.view(state, seat), seat=seat, to_move=seat)
        return self.strategy(view, moves)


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
    return sum((1 + math.tanh(lead / LEAD_SCALE / 2)) / 2 for lead in leads) / len(leads)
