"""The wall time that a bot has used for its moves, without the time to load it."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict


class TimingRow(TypedDict):
    mean_ms: float
    slowest_ms: float
    match_seconds: float
    """The most that its moves took in one match."""


class Timing(NamedTuple):
    moves: int = 0
    seconds: float = 0
    slowest_move: float = 0
    slowest_match: float = 0

    @classmethod
    def of_match(cls, move_times: Sequence[float]) -> "Timing":
        seconds = sum(move_times)
        return cls(len(move_times), seconds, max(move_times, default=0), seconds)

    @property
    def mean_move(self) -> float:
        return self.seconds / max(1, self.moves)

    def plus(self, other: "Timing") -> "Timing":
        return Timing(
            self.moves + other.moves,
            self.seconds + other.seconds,
            max(self.slowest_move, other.slowest_move),
            max(self.slowest_match, other.slowest_match),
        )

    def row(self) -> TimingRow:
        return {
            "mean_ms": round(1000 * self.mean_move, 4),
            "slowest_ms": round(1000 * self.slowest_move, 4),
            "match_seconds": round(self.slowest_match, 6),
        }

    def in_words(self, move_limit: float, bank: float | None) -> str:
        """Two lines that put the times beside their limits."""
        mean, slowest = duration(self.mean_move), duration(self.slowest_move)
        of_bank = "There is no time bank." if bank is None else f"The time bank is {bank:g} s."
        return (
            f"A move took {mean} on average and {slowest} at most. "
            f"The limit is {move_limit:g} s.\n"
            f"Its moves in one match took {duration(self.slowest_match)} at most. {of_bank}"
        )


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.0f} ms" if seconds >= 0.01 else f"{1000 * seconds:.3f} ms"
