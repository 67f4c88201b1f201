"""How strong and how quick the house bots are: `python -m benchmarks.bots`.

One seat holds the bot and the others its opponent. A rotation plays one deal from every seat.
Scores depend only on the seed; times are CPU time, on one core.
"""

import argparse
import time
from dataclasses import dataclass, field

from games.bots.autoplay import autoplay
from games.bots.bot import PlainBot, StatefulBot
from games.bots.house import BUILT_INS
from games.engine.game import View
from games.engine.options import Options
from games.engine.referee import Referee
from games.engine.scoring import Tally
from games.engine.seating import match_seed, seatings
from games.rules import get_game

SEED = "held-out-6d3ef2"
"""Tune on any other, or the figures will flatter the bots."""


@dataclass(frozen=True)
class Trial:
    bot: str
    opponent: str
    game: str
    seats: int
    rotations: int
    options: Options = field(default_factory=dict)


PARTY = {"edition": "party"}
TRIALS = [
    Trial("careful", "greedy", "lama", seats=2, rotations=2000),
    Trial("careful", "greedy", "lama", seats=4, rotations=1000),
    Trial("careful", "greedy", "lama", seats=2, rotations=1000, options=PARTY),
    Trial("careful", "greedy", "lama", seats=4, rotations=500, options=PARTY),
    Trial("careful", "greedy", "idiot", seats=2, rotations=2000),
    Trial("careful", "greedy", "idiot", seats=4, rotations=500),
    Trial("search", "greedy", "lama", seats=2, rotations=160),
    Trial("search", "greedy", "lama", seats=4, rotations=130),
    Trial("search", "greedy", "idiot", seats=2, rotations=80),
    Trial("search", "careful", "lama", seats=2, rotations=320),
    Trial("search", "careful", "idiot", seats=2, rotations=40),
]
HEADER = """\
| bot | against | game | seats | matches | score | 95% interval | ms a move | slowest, ms |
| --- | --- | --- | --: | --: | --: | --- | --: | --: |"""


@dataclass
class Timed:
    bot: PlainBot
    milliseconds: list[float] = field(default_factory=list)

    def __call__(self, view: View, legal_moves: list[str], rng_seed: int) -> str:
        started = time.process_time()
        move = self.bot(view, legal_moves, rng_seed)
        self.milliseconds.append(1000 * (time.process_time() - started))
        return move


def play(trial: Trial, bot: PlainBot, seed: str) -> Tally:
    table = [bot] + [BUILT_INS[trial.opponent].build({})] * (trial.seats - 1)
    tally = Tally()
    for rotation in range(trial.rotations):
        deal = match_seed(seed, round=0, table=0, rotation=rotation, match=0)
        results = []
        for seating in seatings(table, rotation):
            referee = Referee.start(get_game(trial.game), trial.seats, trial.options, deal)
            if faults := autoplay(referee, seating):
                raise SystemExit(faults[0].reason)
            result = referee.result()
            assert result is not None
            results.append((result["places"], seating.index(bot)))
        tally.add_rotation(results)
    return tally


def measure(trial: Trial, seed: str) -> str:
    """The trial's row of the table."""
    plain = BUILT_INS[trial.bot].build({})
    assert not isinstance(plain, StatefulBot)
    bot = Timed(plain)
    tally = play(trial, bot, seed)
    mean, interval, times = tally.mean, tally.interval(), bot.milliseconds
    assert mean is not None
    assert interval is not None
    game = " ".join([trial.game, *map(str, trial.options.values())])
    return (
        f"| `{trial.bot}` | `{trial.opponent}` | {game} | {trial.seats} | {tally.matches} "
        f"| {float(mean):.3f} | {interval[0]:.3f} to {interval[1]:.3f} "
        f"| {sum(times) / len(times):.3f} | {max(times):.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", choices=sorted({trial.bot for trial in TRIALS}), help="only this")
    parser.add_argument("--seed", default=SEED)
    arguments = parser.parse_args()
    print(HEADER)
    for trial in TRIALS:
        if arguments.bot in (None, trial.bot):
            print(measure(trial, arguments.seed), flush=True)
    print(f"\n{time.process_time():.0f} CPU seconds in all.")


if __name__ == "__main__":
    main()
