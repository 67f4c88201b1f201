"""Quits the round sooner than draw a card."""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    return "quit" if legal_moves[0] == "draw" else legal_moves[0]
