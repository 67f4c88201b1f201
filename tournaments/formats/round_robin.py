from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from tournaments.formats.format import Format, Results
from tournaments.formats.schedule import Leg


class RoundRobin(Format):
    """One leg, with a table for every combination of entrants: too many to write down."""

    def draw(self) -> Leg | None:
        return None if self.draws.legs else self._only_leg()

    def close(self, leg: Leg, results: Results) -> None:
        """The score alone ranks, so there is nothing to note."""

    def undrawn_matches(self) -> int:
        return 0 if self.draws.legs else self.match_count(self._only_leg())

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        return enumerate(combinations(range(self.plan.entrants), self.plan.seats))

    def table_count(self, leg: Leg) -> int:
        return comb(self.plan.entrants, self.plan.seats)

    def match_count(self, leg: Leg) -> int:
        return self.table_count(leg) * leg.rotations * self.plan.seats

    def _only_leg(self) -> Leg:
        return Leg(tables=[], rotations=self.plan.rotations)
