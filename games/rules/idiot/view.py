from typing import TypedDict

from games.rules.idiot.cards import by_worth
from games.rules.idiot.state import IdiotState, Phase


class IdiotView(TypedDict):
    phase: Phase
    hand: list[str] | None
    pile: list[str]
    burned: list[str]
    stock: int
    out: list[int]
    hand_sizes: list[int]
    face_up: list[list[str]]
    face_down: list[int]
    known: list[list[str]]
    floors: list[list[str]]
    moves_left: int


def view(state: IdiotState, seat: int | None) -> IdiotView:
    return {
        "phase": state.phase,
        "hand": None if seat is None else by_worth(state.hands[seat]),
        "pile": state.pile.copy(),
        "burned": state.burned.copy(),
        "stock": len(state.stock),
        "out": state.out.copy(),
        "hand_sizes": [*map(len, state.hands)],
        "face_up": [*map(by_worth, state.face_up)],
        "face_down": [*map(len, state.face_down)],
        "known": [*map(list.copy, state.known)],
        "floors": [*map(list.copy, state.floors)],
        "moves_left": state.moves_left,
    }
