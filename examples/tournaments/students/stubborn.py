"""Plays the value of which it holds the fewest, and never quits by choice."""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    plays = [move for move in legal_moves if move.startswith("play")]
    return min(plays, key=lambda move: view["hand"].count(move.split()[1]), default=legal_moves[0])
