"""What a gauntlet's stopping rule costs and saves. Seeded, so every run prints the same.

python -m benchmarks.statistics_gauntlet [TRIALS]
"""

import sys
from collections import Counter
from math import ceil, sqrt
from random import Random
from statistics import NormalDist, mean

from tournaments.formats.gauntlet import Gauntlet, OpponentResult
from tournaments.formats.schedule import Plan

ROTATIONS = Gauntlet.default_rotations


def duel(chance: float, rng: Random, *, same_luck: bool = False) -> OpponentResult:
    """A two-seat gauntlet in which the challenger wins a match with this chance.

    With `same_luck` a rotation's matches go the same way, which is the most that they can vary.
    """
    gauntlet = Gauntlet(Plan(entrants=2, seats=2, rotations=ROTATIONS))
    gauntlet.start()
    while leg := gauntlet.draws.open_leg:
        results = []
        for rotation in gauntlet.schedule(leg):
            first = rng.random() < chance
            second = first if same_luck else rng.random() < chance
            # The challenger has seat 0 in a rotation's first match and seat 1 in its second.
            results.append((rotation, [[2 - first, 1 + first], [1 + second, 2 - second]]))
        gauntlet.finish_leg(leg, results)
    return gauntlet.opponent_results()[0]


def fixed_count(chance: float) -> int:
    """Matches for one look at the 5% level that finds a known difference 19 times in 20."""
    z = NormalDist().inv_cdf
    spread = z(0.975) * 0.5 + z(0.95) * sqrt(chance * (1 - chance))
    return ceil((spread / (chance - 0.5)) ** 2)


def main(trials: int) -> None:
    print(f"{trials} gauntlets a row, each of at most {2 * ROTATIONS} matches")
    print("chance  same luck  better   worse  mean matches  saved  fixed count if known")
    cases = [(0.5, True), *((chance, False) for chance in (0.5, 0.52, 0.55, 0.6, 0.7, 0.9))]
    for chance, same_luck in cases:
        rng = Random(f"{chance}:{same_luck}")
        opponent_results = [duel(chance, rng, same_luck=same_luck) for _ in range(trials)]
        verdicts, matches = (
            Counter(d.verdict for d in opponent_results),
            mean(d.matches for d in opponent_results),
        )
        fixed = fixed_count(chance) if chance > 0.5 else "-"
        print(
            f"{chance:6}  {same_luck!s:>9}  {verdicts['better'] / trials:6.1%}"
            f"  {verdicts['worse'] / trials:6.1%}  {matches:12.0f}"
            f"  {1 - matches / (2 * ROTATIONS):5.0%}  {fixed}"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
