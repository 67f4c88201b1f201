from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from tournaments.formats.format import Format, Results, tallies_of
from tournaments.formats.pairing import Pairing
from tournaments.formats.schedule import Leg

BYE_POINTS = Fraction(1, 2)
"""What the average entrant gets from a round that it plays."""


class Swiss(Format):
    """Each round seats entrants of similar standing, and gives each its mean score as points."""

    has_rounds = True

    @property
    def rounds(self) -> int:
        """Unless chosen, as many as it takes to halve the field down to one."""
        return self.plan.rounds or max(1, (self.plan.entrants - 1).bit_length())

    def draw(self) -> Leg | None:
        ranked = sorted(self._remaining(), key=self.rank_keys().__getitem__)
        seats = self._table_size()
        if len(self.course.legs) == self.rounds or not seats:
            return None
        byes = self.course.next_byes(ranked[::-1], len(ranked) % seats)
        pairing = Pairing(table for leg in self.course.legs for table in leg.tables)
        return Leg(
            round=len(self.course.legs),
            tables=pairing.tables([entrant for entrant in ranked if entrant not in byes], seats),
            byes=byes,
            rotations=self.plan.rotations,
        )

    def close(self, leg: Leg, results: Results) -> None:
        tallies = tallies_of(results)
        scores = [[str(tallies[entrant].mean) for entrant in table] for table in leg.tables]
        self.course.notes[str(leg.round)] = scores

    def undrawn_matches(self) -> int:
        seats = self._table_size()
        seated = len(self._remaining()) // seats * seats if seats else 0
        return (self.rounds - len(self.course.legs)) * seated * self.plan.rotations

    def rank_keys(self) -> Sequence[tuple[Any, ...]]:
        return [(-own, -opponents) for own, opponents in self._points()]

    def columns(self) -> Sequence[dict[str, Any]]:
        return [{"points": float(own), "buchholz": float(others)} for own, others in self._points()]

    def _remaining(self) -> list[int]:
        return sorted(set(range(self.plan.entrants)) - self.course.gone)

    def _table_size(self) -> int:
        """Less than `seats` only when so many have left that no table can be filled."""
        size = min(self.plan.seats, len(self._remaining()))
        return size if size >= self.plan.fewest_seats else 0

    def _points(self) -> list[tuple[Fraction, Fraction]]:
        """By entrant, its own points and the sum of its opponents'."""
        own = [Fraction(0)] * self.plan.entrants
        opponents = own.copy()
        sittings = list(self._sittings())
        for sitting in sittings:
            for entrant, points in sitting.items():
                own[entrant] += points
        for sitting in sittings:
            whole_table = sum(own[entrant] for entrant in sitting)
            for entrant in sitting:
                opponents[entrant] += whole_table - own[entrant]
        return list(zip(own, opponents, strict=True))

    def _sittings(self) -> Iterator[dict[int, Fraction]]:
        """The points given at each table so far. A bye is a table for one."""
        disqualified = self.course.disqualified
        for leg in self.course.closed_legs:
            byes = list(leg.byes)
            for table, scores in zip(leg.tables, self.course.notes[str(leg.round)], strict=True):
                if disqualified.isdisjoint(table):
                    yield dict(zip(table, map(Fraction, scores), strict=True))
                else:
                    byes += table
            yield from ({entrant: BYE_POINTS} for entrant in byes)
