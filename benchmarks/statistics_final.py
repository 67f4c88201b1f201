"""How well a final that is cut short ranks simulated bots. Seeded, so every run prints the same.

python -m benchmarks.statistics_final [FIELDS]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice
from math import exp, log
from random import Random
from statistics import mean

from games.engine.ranking import places
from tournaments.formats.schedule import Plan
from tournaments.standings.outcome import Outcome
from tournaments.standings.state import TournamentState

BOTS = 30
ROUNDS = (1, 3, 10, 40, 190)


def measures(seed: int, seats: int, spread: float) -> Iterator[tuple[int, list[float]]]:
    """After each of `ROUNDS`, the matches a bot and what `main` prints of them."""
    rng = Random(seed)
    strengths = [rng.gauss(0, spread) for _ in range(BOTS)]
    # A bot's true score is the share of all the others that it is expected to finish ahead of.
    truths = [
        (sum(1 / (1 + exp(other - own)) for other in strengths) - 0.5) / (BOTS - 1)
        for own in strengths
    ]
    plan = Plan(entrants=BOTS, seats=seats, rotations=max(ROUNDS), seed=str(seed))
    state = TournamentState("balanced", plan, list(map(str, range(BOTS))), {})
    state.format.start()
    [leg] = state.draws.legs
    schedule, played = state.format.schedule(leg), 0

    def outcome(lineup: list[int]) -> Outcome:
        """With this luck, any two seats meet as the Bradley-Terry model says."""
        found = places([log(rng.expovariate(1)) - strengths[entrant] for entrant in lineup])
        return Outcome(found, [None] * seats, [0] * seats, [False] * seats)

    def wrong_order(scores: list[float]) -> float:
        pairs = combinations(zip(truths, scores, strict=True), 2)
        return mean(0.5 if x == y else (a > b) != (x > y) for (a, x), (b, y) in pairs)

    for rounds in ROUNDS:
        more = islice(schedule, (rounds - played) * state.format.table_count(leg))
        state.count((each, list(map(outcome, each.lineups()))) for each in more)
        rows, played = sorted(state.standings(), key=lambda row: int(row["player"])), rounds
        covered = (
            (row["low"] or 0) <= truth <= (1 if row["high"] is None else row["high"])
            for row, truth in zip(rows, truths, strict=True)
        )
        adjusted, raw = ([row[name] or 0 for row in rows] for name in ("score", "raw_score"))
        yield rows[0]["matches"], [wrong_order(adjusted), wrong_order(raw), mean(covered)]


def main(fields: int) -> None:
    print(f"{fields} fields of {BOTS} bots a row. A missing interval counts as 0 to 1.")
    print("seats  spread  matches a bot  wrong order  by the plain score  coverage")
    for seats, spread in [(2, 0.35), (2, 1.0), (4, 0.35)]:
        found = defaultdict(list)
        for seed in range(fields):
            for matches, figures in measures(seed, seats, spread):
                found[matches].append(figures)
        for matches, rows in found.items():
            wrong, raw, coverage = map(mean, zip(*rows, strict=True))
            print(
                f"{seats:5}  {spread:6}  {matches:13,}  "
                f"{wrong:11.1%}  {raw:18.1%}  {coverage:8.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
