"""Computing scores and standings from places, for the arena and for tournaments."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from fractions import Fraction
from typing import Self, TypedDict

from games.engine.ranking import places as rank

Z_95 = 1.96


class ScoreRow(TypedDict):
    rank: int
    player: str
    matches: int
    wins: float
    score: float | None
    low: float | None
    high: float | None


def score(places: Sequence[int], seat: int) -> Fraction:
    """The share of its opponents that a seat beat, a tie counting half."""
    beaten = sum(place > places[seat] for place in places)
    tied = places.count(places[seat]) - 1
    return Fraction(2 * beaten + tied, 2 * (len(places) - 1))


@dataclass
class Tally:
    """One player's sums. They are exact, so the order that results arrive in changes nothing.

    The unit is the rotation, because its matches may share a deal and are then not independent.
    """

    rotations: int = 0
    matches: int = 0
    wins: Fraction = Fraction(0)
    total: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)

    def add_rotation(self, results: Sequence[tuple[Sequence[int], int]]) -> None:
        """Count the `(places, this player's seat)` of each match of one rotation."""
        mean = sum((score(places, seat) for places, seat in results), Fraction(0)) / len(results)
        self.rotations += 1
        self.matches += len(results)
        self.wins += sum(Fraction(1, p.count(1)) for p, seat in results if p[seat] == 1)
        self.total += mean
        self.squares += mean * mean

    @property
    def mean(self) -> Fraction | None:
        return self.total / self.rotations if self.rotations else None

    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of the mean score, once there are two rotations.

        One lost and one won pseudo-rotation are added to the sample, as in the Agresti-Coull
        interval. Without them a short run of equal results would give an interval of zero width.
        """
        if self.rotations < 2:
            return None
        size, total, squares = self.rotations + 2, self.total + 1, self.squares + 1
        centre, mean = float(total / size), float(self.total / self.rotations)
        variance = (squares - total * total / size) / (size - 1)
        margin = Z_95 * math.sqrt(variance / size)
        return max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))

    def dump(self) -> list[str]:
        return [str(value) for value in astuple(self)]

    @classmethod
    def load(cls, saved: Sequence[str]) -> Self:
        rotations, matches, wins, total, squares = map(Fraction, saved)
        return cls(int(rotations), int(matches), wins, total, squares)


def standings(tallies: Mapping[str, Tally]) -> list[ScoreRow]:
    """The players' rows, best score first. Equal scores share a rank; no score comes last."""
    ranks = rank([1 if tally.mean is None else -tally.mean for tally in tallies.values()])
    rows = [row_of(*entry, place) for entry, place in zip(tallies.items(), ranks, strict=True)]
    return sorted(rows, key=lambda row: (row["rank"], row["player"]))


def row_of(player: str, tally: Tally, place: int) -> ScoreRow:
    low, high = tally.interval() or (None, None)
    return {
        "rank": place,
        "player": player,
        "matches": tally.matches,
        "wins": float(tally.wins),
        "score": None if tally.mean is None else float(tally.mean),
        "low": low,
        "high": high,
    }
