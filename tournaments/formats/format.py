from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Meeting(NamedTuple):
    """One rotation at one table."""

    round: int
    table: int
    rotation: int
    entrants: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Size:
    entrants: int
    seats: int
    rotations: int


class Format(Protocol):
    def __init__(self, size: Size) -> None: ...

    def total_matches(self) -> int: ...

    def meetings(self, start: int) -> Iterator[Meeting]:
        """The schedule, in the order that it is played, without its first `start` meetings."""
