from typing import TypedDict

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
        "hand": None if seat is None else sorted(state.hands[seat]),  # names sort in deck order
        "discards": state.discards.copy(),
        "stock": len(state.stock),
        "hand_sizes": [*map(len, state.hands)],
        "quit": state.quit.copy(),
        "scores": state.scores.copy(),
        "last_played": state.last_played,
    }
