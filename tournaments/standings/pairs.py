"""Summing matches by pair of entrants, which is all that a fit of their ratings needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

PairTotals = tuple[int, int, int, int, int]
"""Two entrants, and how often the first finished ahead of, level with and behind the second."""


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
