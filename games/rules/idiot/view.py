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
        "pile": list(state.pile),
        "burned": by_worth(state.burned),
        "stock": len(state.stock),
        "out": list(state.out),
        "hand_sizes": [len(hand) for hand in state.hands],
        "face_up": [by_worth(cards) for cards in state.face_up],
        "face_down": [len(cards) for cards in state.face_down],
        "known": [by_worth(cards) for cards in state.known],
        "floors": [list(cards) for cards in state.floors],
        "moves_left": state.moves_left,
    }
