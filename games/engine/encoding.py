"""A game's numeric encoding for machine learning: a seat's observation, and the action list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from games.engine.options import Options

VERSION = 1
"""Trained models depend on each number's position and meaning, so any change is a new version."""


class Field(NamedTuple):
    """A group of `size` integers. A model gets each divided by `most`, and capped at 1."""

    name: str
    size: int = 1
    most: int = 1


@dataclass(frozen=True, kw_only=True)
class Encoding:
    moves: tuple[str, ...]
    """Every move that can ever be legal. A move's index here is its action."""

    fields: tuple[Field, ...]

    observe: Callable[..., list[int]]
    """The fields' numbers, each from 0 to 255, from a seat's view and the events so far."""

    reads_history: bool = True
    """Whether `observe` uses the events. If not, callers need not fetch them."""

    learnt: int = 0
    """How many of the moves, from the first, a network chooses among. By default it is all.

    The rest are never legal together with those, and of them the first legal one is played.
    """

    practice: tuple[Options, ...] = ({},)
    """The sets of options that training samples from, so that one network can play under all."""

    varies: Callable[..., bool] = lambda _view: False
    """Whether a network should play its second choice at this view, to avoid an endless loop."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "learnt", self.learnt or len(self.moves))

    @cached_property
    def actions(self) -> dict[str, int]:
        return {move: action for action, move in enumerate(self.moves)}

    @cached_property
    def limits(self) -> bytes:
        """The `most` of each number."""
        return bytes(field.most for field in self.fields for _number in range(field.size))


def for_each_rival(fields: Sequence[Field], rivals: int) -> list[Field]:
    return [
        field._replace(name=f"rival {rival} {field.name}")
        for rival in range(1, rivals + 1)
        for field in fields
    ]


def seats_after(seat: int, seats: int) -> list[int]:
    """The other seats, in the order of play."""
    return [*range(seat + 1, seats), *range(seat)]


@cache
def steps(count: int, size: int) -> tuple[int, ...]:
    """Thermometer-encode a count: at least 1, at least 2 and so on. Networks learn this fastest.

    >>> steps(2, 4)
    (1, 1, 0, 0)
    """
    return tuple(int(count > step) for step in range(size))
