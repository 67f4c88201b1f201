"""Games' files for tests. A mistake is made by replacing a piece of a correct game."""

from tests.support.server import ROOT

WHIST = ROOT / "examples/games/whist.py"
NIM = """\
from dataclasses import dataclass

import kortbord


@dataclass
class State:
    heap: list[int]
    to_move: int | None = 0
    winner: int | None = None


def start(seats, options, seed):
    return State(heap=list(range(7)))


def legal_moves(state):
    return [f"take {n}" for n in (1, 2, 3) if n <= len(state.heap)]


def apply(state, move):
    del state.heap[: int(move[-1])]
    if not state.heap:
        state.winner = state.to_move
    state.to_move = 1 - state.to_move if state.heap else None


def view(state, seat):
    return {"heap": list(state.heap)}


def result(state):
    return {"places": [[1, 2], [2, 1]][state.winner]}


GAME = kortbord.Game(name="nim", seats=range(2, 3), state_type=State, start=start,
                     legal_moves=legal_moves, apply=apply, view=view, result=result)
"""
TAKE = "    del state.heap[: int(move[-1])]\n"
RAISES_ON_THREE = {TAKE: "    {'take 1': 1, 'take 2': 2}[move]\n" + TAKE}
SIMULATING_BOT = """\
import kortbord

def choose(view, legal_moves, rng):
    def tricks_after(move):
        match = kortbord.imagine(view, rng)
        match.play(move)
        while match.to_move is not None:
            match.play(rng.choice(match.legal_moves()))
        return match.result()["scores"][view["seat"]]

    return max(legal_moves, key=tricks_after)
"""


def changed(source, replacements):
    for old, new in replacements.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def with_fields(fields):
    """The replacement that gives `NIM` more of `Game`'s fields."""
    return {"result=result)": f"result=result, {fields})"}
