"""The format of a final that has a time limit."""

from collections.abc import Iterable, Sequence
from math import gcd

from games.engine.shuffle import shuffled
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.schedule import Leg


class Balanced(RoundRobin):
    """Short rounds in which every entrant plays equally many matches, so it can stop after any.

    A round is one rotation at each of its tables, and the plan's `rotations` is the number of
    rounds. No draw depends on a result, so workers never wait for the end of a round. `verify`
    makes these draws again, so they must never change.
    """

    def fewest_entrants(self) -> int:
        return 2

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        return enumerate(self._pairs(rotation) if self.plan.seats == 2 else self._groups(rotation))

    def table_count(self, leg: Leg) -> int:
        return self.plan.entrants // gcd(self.plan.entrants, self.plan.seats)

    def _pairs(self, round: int) -> list[Sequence[int]]:
        """One round of a round robin by the circle method, which starts again when it ends."""
        count = self.plan.entrants
        if count % 2:  # Each meets two others, so that nobody needs a bye.
            cycle, step = divmod(round, count // 2)
            order = self._shuffled(cycle)
            return [(order[n], order[(n + step + 1) % count]) for n in range(count)]
        cycle, step = divmod(round, count - 1)
        first, *others = self._shuffled(cycle)
        order = [first, *others[step:], *others[:step]]
        return [(order[n], order[-1 - n]) for n in range(count // 2)]

    def _groups(self, round: int) -> list[Sequence[int]]:
        """Random tables. The order is repeated until it fills a whole number of them."""
        seats = self.plan.seats
        order = self._shuffled(round) * (seats // gcd(self.plan.entrants, seats))
        return [order[first : first + seats] for first in range(0, len(order), seats)]

    def _shuffled(self, number: int) -> list[int]:
        entrants = list(map(str, range(self.plan.entrants)))
        return list(map(int, shuffled(entrants, f"tables:{self.plan.seed}", number)))
