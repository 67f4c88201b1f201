"""Who sits where in a rotation, and which seed each match gets."""

import hmac
from collections.abc import Sequence
from math import factorial
from typing import TypeVar

Someone = TypeVar("Someone")


def seatings(table: Sequence[Someone], rotation: int) -> list[list[Someone]]:
    """One seating for each match of a rotation, in which everyone takes every seat once.

    Who sits after whom matters, so successive rotations go through every order round the table.
    """
    circle = _circle(table, rotation)
    return [circle[shift:] + circle[:shift] for shift in range(len(circle))]


def _circle(table: Sequence[Someone], rotation: int) -> list[Someone]:
    # The rotation's number picks the order, so that the first player's neighbour changes each time.
    first, *others = table
    code = rotation % factorial(len(others))
    circle = [first]
    while others:
        code, choice = divmod(code, len(others))
        circle.append(others.pop(choice))
    return circle


def match_seed(seed: str, round: int, table: int, rotation: int, match: int) -> str:
    """A scheduled match's seed. It is one-way, so a record reveals no other deal."""
    label = f"{round}:{table}:{rotation}:{match}"
    return hmac.digest(seed.encode(), label.encode(), "sha256").hex()
