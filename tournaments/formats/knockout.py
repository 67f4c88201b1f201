import hmac
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from tournaments.formats.format import Format, Results, tallies_of
from tournaments.formats.schedule import Leg


class Knockout(Format):
    """The better half of each table advances, until one table is left."""

    def fewest_entrants(self) -> int:
        return self.plan.fewest_seats

    def draw(self) -> Leg | None:
        means = self._mean_scores()
        seeded = sorted(self._survivors(), key=lambda entrant: (-means[entrant], entrant))
        sizes = self._table_sizes(len(seeded))
        if not sizes:
            return None
        had = Counter(entrant for leg in self.draws.legs for entrant in leg.byes)
        byes = sorted(seeded, key=had.__getitem__)[: len(seeded) - sum(sizes)]
        return Leg(
            round=len(self.draws.legs),
            tables=_snake([entrant for entrant in seeded if entrant not in byes], len(sizes)),
            byes=byes,
            rotations=self.plan.rotations,
        )

    def close(self, leg: Leg, results: Results) -> None:
        tallies, means, gone = tallies_of(results), self._mean_scores(), self.draws.gone

        def finish(entrant: int) -> tuple[Any, ...]:
            lot = hmac.digest(
                self.plan.seed.encode(), b"lot:%d:%d" % (leg.round, entrant), "sha256"
            )
            tally = tallies[entrant]
            return entrant in gone, -tally.total, -tally.wins, -means[entrant], lot

        self.draws.notes[str(leg.round)] = [
            [[entrant, str(tallies[entrant].mean)] for entrant in sorted(table, key=finish)]
            for table in leg.tables
        ]

    def undrawn_matches(self) -> int:
        remaining, matches = self.plan.entrants, 0
        if leg := self.draws.open_leg:
            remaining = _advancing([len(table) for table in leg.tables], len(leg.byes))
        while sizes := self._table_sizes(remaining):
            matches += sum(sizes) * self.plan.rotations
            remaining = _advancing(sizes, remaining - sum(sizes))
        return matches

    def rank_keys(self) -> Sequence[tuple[Any, ...]]:
        place = {entrant: position for position, entrant in enumerate(self._leaders())}
        if (under_way := self.draws.open_leg) and self.draws.draw_rules > 2:
            place = {entrant: 0 for entrant in under_way.byes if entrant not in self.draws.gone}
        return [
            (-reached, place.get(entrant, len(place)))
            for entrant, reached in enumerate(self._rounds_reached())
        ]

    def columns(self) -> Sequence[dict[str, Any]]:
        return [{"rounds": reached} for reached in self._rounds_reached()]

    def winner(self) -> int | None:
        """The winner, or None until the end. If it is disqualified, the next finalist wins."""
        return next((e for e in self._leaders() if e not in self.draws.disqualified), None)

    def _leaders(self) -> list[int]:
        """The entrants left at the end, best first. Empty until the tournament is over."""
        if not self.draws.legs or self.draws.open_leg:
            return []
        last = self.draws.legs[-1]
        # Departures can leave a winner with nobody to meet in a final.
        return self._finishes(last)[0] if is_final(last) else self._survivors()

    def _table_sizes(self, remaining: int) -> list[int]:
        """The sizes of the fewest even tables that seat everyone. If too small, some get a bye."""
        if remaining < self.plan.fewest_seats:
            return []
        tables = -(-remaining // self.plan.seats)
        if remaining // tables < self.plan.fewest_seats:
            return [self.plan.seats] * (tables - 1)
        size, larger = divmod(remaining, tables)
        return [size + (table < larger) for table in range(tables)]

    def _survivors(self) -> list[int]:
        if not self.draws.legs:
            return list(range(self.plan.entrants))
        last, gone = self.draws.legs[-1], self.draws.gone
        if is_final(last):
            return []
        through = [
            entrant for order in self._finishes(last) for entrant in order[: len(order) // 2]
        ]
        return [entrant for entrant in last.byes + through if entrant not in gone]

    def _finishes(self, leg: Leg) -> list[list[int]]:
        return [[entrant for entrant, _ in table] for table in self.draws.notes[str(leg.round)]]

    def _mean_scores(self) -> list[Fraction]:
        """By entrant, its mean score in the closed rounds, or 1/2 before it has played."""
        scores = defaultdict(list)
        for leg in self.draws.closed_legs:
            for table in self.draws.notes[str(leg.round)]:
                for entrant, score in table:
                    scores[entrant].append(Fraction(score))
        played = (scores[entrant] or [Fraction(1, 2)] for entrant in range(self.plan.entrants))
        return [sum(own, Fraction(0)) / len(own) for own in played]

    def _rounds_reached(self) -> list[int]:
        reached = [0] * self.plan.entrants
        for leg in self.draws.legs:
            for table in [*leg.tables, leg.byes]:
                for entrant in table:
                    reached[entrant] += 1
        return reached


def is_final(leg: Leg) -> bool:
    return len(leg.tables) == 1 and not leg.byes


def _advancing(sizes: Sequence[int], byes: int) -> int:
    return 0 if len(sizes) == 1 and not byes else byes + sum(size // 2 for size in sizes)


def _snake(seeded: Sequence[int], count: int) -> list[list[int]]:
    """Assign the entrants to tables in snake order, which keeps the top seeds apart."""
    tables: list[list[int]] = [[] for _ in range(count)]
    for position, entrant in enumerate(seeded):
        lap, step = divmod(position, count)
        tables[-1 - step if lap % 2 else step].append(entrant)
    return tables
