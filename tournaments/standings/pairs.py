"""Summing matches by pair of entrants, which is all that a fit of their ratings needs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from games.engine.scoring import Z_95
from games.engine.sequential import Finding

PairTotals = tuple[int, int, int, int, int]
"""Two entrants, and how often the first finished ahead of, level with and behind the second."""


class BaselineScore(NamedTuple):
    """A bot's score against one opponent, with its 95% interval."""

    matches: int = 0
    score: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def verdict(self) -> Finding:
        if self.low is not None and self.low > 0.5:
            return "better"
        return "worse" if self.high is not None and self.high < 0.5 else "undecided"


class WinDrawLoss(NamedTuple):
    """How often one bot finished ahead of, level with and behind another."""

    ahead: int = 0
    level: int = 0
    behind: int = 0

    def as_score(self, seats: int) -> BaselineScore:
        """With the Agresti-Coull interval. The comparisons in one match share their luck."""
        if not (meetings := sum(self)):
            return BaselineScore()
        score, size = (self.ahead + self.level / 2) / meetings, meetings * 3 / (seats + 1)
        centre = (score * size + 2) / (size + 4)
        margin = Z_95 * math.sqrt(centre * (1 - centre) / (size + 4))
        return BaselineScore(meetings, score, max(0, centre - margin), min(1, centre + margin))


class PairCounts:
    def __init__(self) -> None:
        self.pairs: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
        self.matches: Counter[int] = Counter()

    def add(self, lineup: Sequence[int], places: Sequence[int]) -> None:
        self.matches.update(set(lineup))
        seats = sorted(zip(lineup, places, strict=True))
        for (first, own), (second, other) in combinations(seats, 2):
            if first != second:
                self.pairs[first, second][0 if own < other else 1 if own == other else 2] += 1

    def totals(self) -> list[PairTotals]:
        """The earlier entrant of each pair is its first."""
        return [
            (*pair, ahead, level, behind) for pair, (ahead, level, behind) in self.pairs.items()
        ]
