"""Draws whenever nothing fits."""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    return legal_moves[0]
