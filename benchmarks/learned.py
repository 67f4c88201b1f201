"""How strong `learned` is, and how true its prospects are: `python -m benchmarks.learned`.

Only the times depend on the machine. They are CPU time, on one core.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
import numpy as np

from benchmarks.bots import SEED
from games.arena.matches import Arena, ArenaMatch, ArenaTotals, distinct_names
from games.bots.bot import Bot, SeatContext
from games.bots.house.learned import LearnedBot
from games.bots.process.settings import BotSettings
from games.engine.game import View
from games.engine.options import Options, clean_options
from games.engine.record import history_of
from games.learning.review import review
from games.rules import get_game

EDITIONS: dict[str, Options] = {"lama": {}, "lama party": {"edition": "party"}, "idiot": {}}
BANDS = 5
"""Prospects are compared with scores in this many bands of equal width."""


class Trial(NamedTuple):
    edition: str
    seats: int
    matches: int
    opponent: str = "careful"


AGAINST_CAREFUL = [
    Trial(edition, seats, 12_000 if seats == 2 or (edition, seats) == ("lama", 4) else 3_000)
    for edition in EDITIONS
    for seats in get_game(edition.split()[0]).seats
]
AGAINST_SEARCH = [Trial("lama", 2, 1_500, "search"), Trial("idiot", 2, 500, "search")]
REVIEWED = [
    Trial(edition, seats, 1_000, opponent)
    for opponent in ("learned", "careful")
    for edition in ("lama", "idiot")
    for seats in (2, 4)
]


class Timed(LearnedBot):
    seconds, moves = 0.0, 0

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        started = time.process_time()
        move = super().__call__(view, legal_moves, seed, context)
        self.seconds += time.process_time() - started
        self.moves += 1
        return move


def play(trial: Trial, first: str | Bot, *, duplicate: bool) -> Iterator[ArenaMatch]:
    """The trial's matches of one bot, called `first`, against the opponent in the other seats."""
    game = get_game(trial.edition.split()[0])
    rivals = dict.fromkeys(distinct_names([trial.opponent] * (trial.seats - 1)), trial.opponent)
    arena = Arena(
        game=game,
        options=clean_options(game.options, EDITIONS[trial.edition]),
        bots={"first": first, **rivals},
        seed=SEED,
        rotations=trial.matches // trial.seats,
        duplicate=duplicate,
        settings=BotSettings.from_environment(),
    )
    return arena.play(range(arena.matches))


def strength(trial: Trial) -> list[object]:
    bot, totals = Timed(), ArenaTotals()
    for played in play(trial, bot, duplicate=True):
        totals.add(played)
    assert not totals.faults
    row = next(row for row in totals.standings() if row["player"] == "first")
    score = "{score:.3f} | {low:.3f} to {high:.3f}".format_map(row)
    return [score, f"{1000 * bot.seconds / bot.moves:.2f}"]


def calibration(trial: Trial) -> list[object]:
    """For each band, the mean score less the mean prospects, in points, with its 95% interval.

    The trial's opponent takes every seat. The turns of one match are not independent, so the
    interval is taken over matches.
    """
    gaps, turns = np.zeros((2, trial.matches, BANDS))
    for number, played in enumerate(play(trial, trial.opponent, duplicate=False)):
        for seat in review(history_of(played.record, get_game(played.record["game"])))["seats"]:
            *shown, score = (prospects for _turn, prospects in seat["prospects"])
            for prospects in shown:
                band = min(int(prospects * BANDS), BANDS - 1)
                gaps[number, band] += score - prospects
                turns[number, band] += 1
    means = gaps.sum(0) / turns.sum(0)
    margins = 1.96 * np.sqrt(((gaps - means * turns) ** 2).sum(0)) / turns.sum(0)
    return [f"{gap:+.1f} ± {by:.1f}" for gap, by in zip(100 * means, 100 * margins, strict=True)]


def show(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["careful", "search", "calibration"]))
def main(parts: tuple[str, ...]) -> None:
    bands = [f"{100 * n // BANDS} to {100 * (n + 1) // BANDS}%" for n in range(BANDS)]
    scores = ["score", "95% interval", "ms a move"]
    tables = {
        "careful": (AGAINST_CAREFUL, strength, scores),
        "search": (AGAINST_SEARCH, strength, scores),
        "calibration": (REVIEWED, calibration, bands),
    }
    for trials, measure, headings in map(tables.__getitem__, parts or tables):
        show([*Trial._fields, *headings])
        for trial in trials:
            show([*trial, *measure(trial)])
    print(f"\n{time.process_time():.0f} CPU seconds in all.")


if __name__ == "__main__":
    main()
