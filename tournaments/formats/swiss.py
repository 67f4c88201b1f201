from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import lcm
from typing import Any

from tournaments.formats.format import Format, Results, tallies_of
from tournaments.formats.matching import best_pairs
from tournaments.formats.pairing import Pairing
from tournaments.formats.schedule import Leg

BYE_POINTS = "1/2"
"""A bye's points, which equal the average entrant's points from a played round."""


class Swiss(Format):
    """Each round seats entrants of similar standing, and gives each its mean score as points."""

    has_rounds = True

    @property
    def rounds(self) -> int:
        """The planned number of rounds. The default is log2 of the entrants, rounded up."""
        return self.plan.rounds or max(1, (self.plan.entrants - 1).bit_length())

    def draw(self) -> Leg | None:
        ranked = sorted(self._remaining(), key=self.rank_keys().__getitem__)
        seats = self._table_size()
        if len(self.draws.legs) == self.rounds or not seats:
            return None
        earlier = (table for leg in self.draws.legs for table in leg.tables)
        met = Counter(pair for table in earlier for pair in permutations(table, 2))
        byes_had = self._byes_had()
        lowest_first = ranked[::-1]
        bye_order = sorted(lowest_first, key=byes_had.__getitem__)
        if seats == 2 and self.draws.draw_rules > 1:
            candidates = [
                entrant for entrant in bye_order if byes_had[entrant] == byes_had[bye_order[0]]
            ]
            tables, byes = best_pairs(ranked, met, candidates)
        else:
            byes = bye_order[: len(ranked) % seats]
            tables = Pairing(met).tables([e for e in ranked if e not in byes], seats)
        return Leg(
            round=len(self.draws.legs), tables=tables, byes=byes, rotations=self.plan.rotations
        )

    def close(self, leg: Leg, results: Results) -> None:
        tallies = tallies_of(results)
        scores = [[str(tallies[entrant].mean) for entrant in table] for table in leg.tables]
        self.draws.notes[str(leg.round)] = scores

    def undrawn_matches(self) -> int:
        seats = self._table_size()
        seated = len(self._remaining()) // seats * seats if seats else 0
        return (self.rounds - len(self.draws.legs)) * seated * self.plan.rotations

    def rank_keys(self) -> Sequence[tuple[Any, ...]]:
        return [(-own, -opponents) for own, opponents in self._points()]

    def columns(self) -> Sequence[dict[str, Any]]:
        return [{"points": float(own), "buchholz": float(others)} for own, others in self._points()]

    def _remaining(self) -> list[int]:
        return sorted(set(range(self.plan.entrants)) - self.draws.gone)

    def _table_size(self) -> int:
        """The seats at a table: fewer than planned if few remain, and 0 if too few."""
        size = min(self.plan.seats, len(self._remaining()))
        return size if size >= self.plan.fewest_seats else 0

    def _byes_had(self) -> list[tuple[int, int]]:
        """By entrant, its rounds that count as byes, then those in which an opponent withdrew."""
        byes = Counter(entrant for leg in self.draws.legs for entrant in leg.byes)
        walkovers: Counter[int] = Counter()
        if self.draws.draw_rules > 1:
            disqualified = self.draws.disqualified
            left_in = {(each["entrant"], each["legs_closed"]) for each in self.draws.departures}
            for leg in self.draws.legs if left_in else ():
                for table in leg.tables:
                    if not disqualified.isdisjoint(table):
                        byes.update(table)
                    elif any((entrant, leg.round) in left_in for entrant in table):
                        walkovers.update(table)
        return [(byes[entrant], walkovers[entrant]) for entrant in range(self.plan.entrants)]

    def _points(self) -> list[tuple[Fraction, Fraction]]:
        """By entrant, its own points and the sum of its opponents'."""
        scored_tables = list(self._scored_tables())
        # Add integers over a common denominator, as adding fractions is many times slower.
        written = {score for _, scores in scored_tables for score in scores}
        fractions = {score: Fraction(score) for score in written}
        parts = lcm(*(fraction.denominator for fraction in fractions.values()))
        in_parts = {score: int(fraction * parts) for score, fraction in fractions.items()}
        own, opponents = [0] * self.plan.entrants, [0] * self.plan.entrants
        for table, scores in scored_tables:
            for entrant, score in zip(table, scores, strict=True):
                own[entrant] += in_parts[score]
        for table, _ in scored_tables:
            whole_table = sum(map(own.__getitem__, table))
            for entrant in table:
                opponents[entrant] += whole_table - own[entrant]
        return [
            (Fraction(a, parts), Fraction(b, parts)) for a, b in zip(own, opponents, strict=True)
        ]

    def _scored_tables(self) -> Iterator[tuple[Sequence[int], Sequence[str]]]:
        """Each table so far, and the points given there as fractions. A bye is a table for one."""
        disqualified = self.draws.disqualified
        for leg in self.draws.closed_legs:
            byes = list(leg.byes)
            for table, scores in zip(leg.tables, self.draws.notes[str(leg.round)], strict=True):
                if disqualified.isdisjoint(table):
                    yield table, scores
                else:
                    byes += table
            yield from (([entrant], [BYE_POINTS]) for entrant in byes)
