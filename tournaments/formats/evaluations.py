"""Formats that measure a competition's bots without changing its ranks.

`verify` makes these draws again, so they must never change.
"""

from collections.abc import Iterable, Sequence

from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.schedule import Leg


class Evaluation(RoundRobin):
    """The first entrant sits at every table, and there is one table for each of the others."""

    def fewest_entrants(self) -> int:
        return 2

    def table_count(self, leg: Leg) -> int:
        return self.plan.entrants - 1


class AgainstBaseline(Evaluation):
    """Each entrant plays the first one, the baseline, which takes all the other seats."""

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        baseline = [0] * (self.plan.seats - 1)
        return enumerate([entrant, *baseline] for entrant in range(1, self.plan.entrants))


class LateEntry(Evaluation):
    """The first entrant plays all the others, and meets each of them equally often."""

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        others = self.plan.entrants - 1
        return enumerate(
            [0, *(1 + (first + seat) % others for seat in range(self.plan.seats - 1))]
            for first in range(others)
        )
