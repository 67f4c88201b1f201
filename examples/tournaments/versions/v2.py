"""Like v1, but quits when its hand is cheap."""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    is_cheap = len(set(view["hand"])) <= 3 and "llama" not in view["hand"]
    return "quit" if legal_moves[0] == "draw" and is_cheap else legal_moves[0]
