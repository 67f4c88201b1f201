"""Plays a card if it can, and otherwise leaves it to chance."""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    plays = [move for move in legal_moves if move.startswith("play")]
    return rng.choice(plays or legal_moves)
