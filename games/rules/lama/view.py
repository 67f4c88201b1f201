from typing import TypedDict

from games.rules.lama.cards import DECK_ORDER
from games.rules.lama.state import LamaState


class LamaView(TypedDict):
    round: int
    hand: list[str] | None
    discards: list[str]
    stock: int
    hand_sizes: list[int]
    quit: list[bool]
    scores: list[int]
    last_played: int


def view(state: LamaState, seat: int | None) -> LamaView:
    return {
        "round": state.round,
        "hand": None if seat is None else sorted(state.hands[seat], key=DECK_ORDER.__getitem__),
        "discards": list(state.discards),
        "stock": len(state.stock),
        "hand_sizes": [len(hand) for hand in state.hands],
        "quit": list(state.quit),
        "scores": list(state.scores),
        "last_played": state.last_played,
    }
