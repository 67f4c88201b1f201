"""How well a competition's ladder ranks simulated bots. Seeded, so every run prints the same.

python -m benchmarks.statistics_ladder [FIELDS]
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import log
from random import Random
from statistics import mean

from tournaments.formats.estimate import ANCHOR_RATING, ELO_PER_LOG_ODDS, Estimate
from tournaments.formats.matchmaking import ROUGH_MARGIN, Contender, Matchmaker
from tournaments.standings.bradley_terry import fit
from tournaments.standings.pairs import PairCounts

BOTS = 30
SPREAD = 0.35
MATCHES_A_BOT = 2000
ANCHOR = 0

Tables = Iterable[Sequence[int]]


class Field:
    """The anchor and bots whose true strengths, in log odds, are known."""

    def __init__(self, seed: object, seats: int, spread: float = SPREAD) -> None:
        self.rng, self.seats, self.spread = Random(str(seed)), seats, spread
        self.strengths = [0.0]
        self.counts = PairCounts()
        self.matches = 0
        for _ in range(BOTS):
            self.add_bot()

    @property
    def bots(self) -> range:
        return range(1, len(self.strengths))

    def add_bot(self) -> int:
        self.strengths.append(self.rng.gauss(0, self.spread))
        return self.bots[-1]

    def play(self, tables: Tables) -> None:
        """A rotation at each. With this luck, any two seats meet as Bradley and Terry have it."""
        for table in tables:
            for _ in range(self.seats):
                times = [log(self.rng.expovariate(1)) - self.strengths[each] for each in table]
                self.counts.add(table, [sorted(times).index(time) + 1 for time in times])
                self.matches += 1

    def estimates(self) -> list[Estimate | None]:
        size = len(self.strengths)
        return fit(size, self.counts.totals(), anchor=ANCHOR, seats=self.seats, exact=[])

    def chosen_tables(self) -> Tables:
        contenders = [
            Contender(
                entrant=entrant,
                estimate=estimate,
                matches=self.counts.matches[entrant],
                is_fixed_opponent=entrant == ANCHOR,
            )
            for entrant, estimate in enumerate(self.estimates())
        ]
        matchmaker = Matchmaker(
            contenders=contenders, anchor=contenders[ANCHOR], seats=self.seats, rng=self.rng
        )
        return [table for batch in matchmaker.next_batches(set()) for table in batch.tables]

    def random_tables(self) -> Tables:
        return [self.rng.sample(range(len(self.strengths)), self.seats) for _ in range(50)]

    def play_until(self, next_tables: Callable[[], Tables], is_enough: Callable[[], bool]) -> None:
        while not is_enough() and (tables := next_tables()):
            self.play(tables)

    def has_played(self, matches_a_bot: float) -> bool:
        return self.matches * self.seats >= matches_a_bot * BOTS

    def rated(self) -> list[tuple[float, Estimate]]:
        """Each bot's true rating, and the estimate of it."""
        truths = (ANCHOR_RATING + ELO_PER_LOG_ODDS * strength for strength in self.strengths)
        both = list(zip(truths, self.estimates(), strict=True))[1:]
        return [(truth, estimate) for truth, estimate in both if estimate]

    def wrong_order(self) -> float:
        pairs = combinations(self.rated(), 2)
        return mean((a > b) != (one.rating > other.rating) for (a, one), (b, other) in pairs)

    def coverage(self) -> float:
        return mean(estimate.low <= truth <= estimate.high for truth, estimate in self.rated())


def ladder(seed: object, seats: int, spread: float = SPREAD) -> Field:
    """A field after the ladder has stopped, or has played `MATCHES_A_BOT`."""
    field = Field(seed, seats, spread)
    field.play_until(field.chosen_tables, lambda: field.has_played(MATCHES_A_BOT))
    return field


def at_random(seed: object, seats: int, spread: float, matches: float) -> Field:
    field = Field(seed, seats, spread)
    field.play_until(field.random_tables, lambda: field.matches >= matches)
    return field


def matches_for_a_newcomer(field: Field, next_tables: Callable[[], Tables]) -> int:
    """How many matches the whole field plays until one more bot's margin is `ROUGH_MARGIN`."""
    newcomer, before = field.add_bot(), field.matches

    def is_rated() -> bool:
        estimate = field.estimates()[newcomer]
        return bool(estimate and estimate.margin <= ROUGH_MARGIN)

    field.play_until(next_tables, is_rated)
    return field.matches - before


def main(fields: int) -> None:
    print(f"{fields} fields of {BOTS} bots a row. Beside each figure, that of random pairing.")
    print("seats  spread  matches a bot  wrong order    coverage      matches for a newcomer")
    for seats, spread in [(2, SPREAD), (4, SPREAD), (2, 1.0)]:
        chosen = [ladder(seed, seats, spread) for seed in range(fields)]
        drawn = [at_random(n, seats, spread, each.matches) for n, each in enumerate(chosen)]
        print(
            f"{seats:5}  {spread:6}  {mean(each.matches for each in chosen) * seats / BOTS:13,.0f}",
            *(f"{mean(map(Field.wrong_order, side)):6.2%}" for side in (chosen, drawn)),
            *(f"{mean(map(Field.coverage, side)):6.1%}" for side in (chosen, drawn)),
            f"{mean(matches_for_a_newcomer(each, each.chosen_tables) for each in chosen):8,.0f}",
            f"{mean(matches_for_a_newcomer(each, each.random_tables) for each in drawn):8,.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
