from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from games.engine.scoring import score
from games.engine.sequential import Finding, SequentialTest
from tournaments.formats.format import Format, Results
from tournaments.formats.schedule import Leg

CHALLENGER = 0
FIRST_LEG = 8
"""Rotations in the first leg. No shorter run of results can give a verdict."""


class OpponentResult(NamedTuple):
    opponent: int
    verdict: Finding
    matches: int
    decided_after: int | None


class Gauntlet(Format):
    """The first entrant against each of the others, for as long as it is unclear who is better.

    A leg is a few rotations of every undecided pairing, which workers can play side by side.
    """

    default_rotations = 1000
    may_be_rated = False

    def fewest_entrants(self) -> int:
        return 2

    def draw(self) -> Leg | None:
        played = self._rotations_drawn()
        # A leg is an eighth of the rotations so far. That needs few legs, and wastes few matches
        # after a verdict.
        length = min(max(4, played // 8) if played else FIRST_LEG, self.plan.rotations - played)
        tables = [[CHALLENGER] + [rival] * (self.plan.seats - 1) for rival in self._undecided()]
        if not tables or not length:
            return None
        return Leg(tables=tables, first_rotation=played, rotations=length)

    def close(self, leg: Leg, results: Results) -> None:
        # Leave out pairings with an entrant that has left, as forfeits say nothing of strength.
        tests = {opponent: self._test(opponent) for opponent in self._undecided()}
        for rotation, places in results:
            if test := tests.get(rotation.entrants[1]):
                scores = [score(*result) for result in rotation.results_of(CHALLENGER, places)]
                test.add(float(sum(scores) / len(scores)))
        self.draws.notes |= {str(opponent): asdict(test) for opponent, test in tests.items()}

    def undrawn_matches(self) -> int:
        rotations = self.plan.rotations - self._rotations_drawn()
        return len(self._undecided()) * rotations * self.plan.seats

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        return ((table[1] - 1, table) for table in leg.tables)  # an opponent keeps its table

    def opponent_results(self) -> list[OpponentResult]:
        matches = dict.fromkeys(range(1, self.plan.entrants), 0)
        for leg in self.draws.closed_legs:
            for table in leg.tables:
                matches[table[1]] += leg.rotations * self.plan.seats
        results, disqualified = [], self.draws.disqualified
        for opponent, played in matches.items():
            if disqualified.isdisjoint([CHALLENGER, opponent]):
                test = self._test(opponent)
                needed = None if test.verdict == "undecided" else test.rotations * self.plan.seats
                results.append(OpponentResult(opponent, test.verdict, played, needed))
        return results

    def _test(self, opponent: int) -> SequentialTest:
        return SequentialTest(**self.draws.notes.get(str(opponent), {}))

    def _undecided(self) -> list[int]:
        gone = self.draws.gone
        return [
            opponent
            for opponent in range(1, self.plan.entrants)
            if gone.isdisjoint([CHALLENGER, opponent])
            and self._test(opponent).verdict == "undecided"
        ]

    def _rotations_drawn(self) -> int:
        return sum(leg.rotations for leg in self.draws.legs)
