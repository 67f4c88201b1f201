"""Connect Four, with OpenSpiel's rules. It needs: pip install open-spiel

Kortbord stores a state as JSON, which OpenSpiel's state is not. So this state is the list of
actions, from which OpenSpiel's is built again when it is needed.
"""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

import pyspiel

import kortbord

SPIEL_GAME = pyspiel.load_game("connect_four")


@dataclass
class State:
    actions: list[int]
    to_move: int | None


@lru_cache(maxsize=4096)
def position_after(*actions: int) -> Any:
    """OpenSpiel's state. It is shared, so nothing may change it."""
    if not actions:
        return SPIEL_GAME.new_initial_state()
    return position_after(*actions[:-1]).child(actions[-1])


def start(seats: int, options: kortbord.Options, seed: str) -> State:
    return State(actions=[], to_move=0)


def legal_moves(state: State) -> list[str]:
    """The columns that are not full, counted from 1."""
    return [str(action + 1) for action in position_after(*state.actions).legal_actions()]


def apply(state: State, move: str) -> None:
    state.actions.append(int(move) - 1)
    position = position_after(*state.actions)
    state.to_move = None if position.is_terminal() else position.current_player()


def view(state: State, seat: int | None) -> kortbord.View:
    board = str(position_after(*state.actions)).split()
    return {"board": board, "columns_played": [action + 1 for action in state.actions]}


def result(state: State) -> dict[str, list[int]]:
    returns = position_after(*state.actions).returns()
    return {"places": kortbord.places([-each for each in returns])}


def draw(view: kortbord.View) -> str:
    own = [] if view["seat"] is None else ["", f"Seat {view['seat']} is {'xo'[view['seat']]}."]
    return "\n".join([*map(" ".join, [*view["board"], "1234567"]), *own])


def imagine(view: kortbord.View, rng: Random) -> State:
    """Nothing is hidden, so there is only one possible state."""
    return State([column - 1 for column in view["columns_played"]], view["to_move"])


GAME = kortbord.Game(
    name="connect_four",
    title="Connect Four",
    seats=range(2, 3),
    state_type=State,
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    view=view,
    result=result,
    rules="Take turns to drop a piece into a column. Four of your pieces in a line win the match.",
    draw=draw,
    imagine=imagine,
)
