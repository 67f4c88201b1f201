"""The arena, for a script or a notebook."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal

from games.arena.faults import describe_fault_in
from games.arena.matches import Arena, ArenaMatch, ArenaTotals, distinct_names
from games.arena.timing import TimingRow
from games.bots.process.settings import BotSettings
from games.engine.record import Record, history_of
from games.engine.scoring import ScoreRow
from games.library.bots import AnyBot, FunctionBot, as_player, label_of
from players.common.platforms import IS_WINDOWS


@dataclass(frozen=True)
class ArenaResult:
    standings: list[ScoreRow]
    """Best first: `rank`, `player`, `matches`, `wins`, and `score` within `low` and `high`."""
    seed: str
    faults: dict[str, int]
    """How many moves were forced, for each bot that failed."""
    records: list[Record] = field(repr=False)
    timing: dict[str, TimingRow] = field(default_factory=dict, repr=False, compare=False)
    """Each bot's `mean_ms` and `slowest_ms` for a move, and its longest `match_seconds`."""
    game_errors: int = field(default=0, repr=False)
    """How many matches an error in the game stopped. They count as ties."""


def arena(
    game: str | PathLike[str],
    bots: Sequence[AnyBot] | Mapping[str, AnyBot],
    matches: int = 1200,
    seed: str | int | None = None,
    options: Mapping[str, object] | None = None,
    *,
    deals: Literal["fresh", "duplicate"] = "fresh",
    match_seconds: float | None = None,
    jobs: int = 1,
    python: str | None = None,
) -> ArenaResult:
    """Play bots against each other, one in each seat: the matches of `kortbord arena`.

    A bot is what that command takes, or any function with `choose`'s arguments. A dict names them.
    Each bot's first failure is shown as a warning. With more `jobs`, forked processes play, except
    on Windows. `match_seconds` is each seat's time bank for a match.

    >>> quitter = lambda view, legal_moves, rng: "quit"
    >>> result = arena("lama", {"quitter": quitter, "careful": "careful"}, matches=20, seed=1)
    >>> [(row["player"], row["score"]) for row in result.standings]
    [('careful', 0.8), ('quitter', 0.2)]
    >>> len(result.records)
    20
    """
    if isinstance(bots, str):
        raise TypeError("bots must be a list or a dict, with a bot for each seat.")
    if deals not in ("fresh", "duplicate") or matches < 1 or jobs < 1:
        raise ValueError("deals must be 'fresh' or 'duplicate', and matches and jobs at least 1.")
    if not isinstance(bots, Mapping):
        bots = dict(zip(distinct_names([label_of(each) for each in bots]), bots, strict=True))
    settings = BotSettings.from_environment(python=python)
    setup = Arena.of(
        game,
        {str(name): as_player(each, settings.seconds) for name, each in bots.items()},
        matches=matches,
        seed=None if seed is None else str(seed),
        options=options or {},
        duplicate=deals == "duplicate",
        match_seconds=match_seconds,
        settings=settings,
    )
    totals, records = ArenaTotals(), []
    with _playing(setup, jobs) as results:
        for played in results:
            _warn_of_first_faults(setup, totals, played)
            totals.add(played)
            records.append(played.record)
    faults, timing = dict(totals.faults), totals.timing_rows()
    return ArenaResult(totals.standings(), setup.seed, faults, records, timing, totals.game_errors)


def _playing(setup: Arena, jobs: int) -> AbstractContextManager[Iterator[ArenaMatch]]:
    if setup.duplicate and any(isinstance(bot, FunctionBot) for bot in setup.bots.values()):
        # A function could remember a deal, so no process may play two matches of a rotation.
        jobs = max(jobs, len(setup.bots))
    if jobs > 1 and not IS_WINDOWS:  # Without fork, a worker would run the caller's script again.
        return setup.run(jobs)
    return closing(setup.play(range(setup.matches)))


def _warn_of_first_faults(setup: Arena, totals: ArenaTotals, played: ArenaMatch) -> None:
    if report := totals.first_game_error(played):
        warnings.warn(report, RuntimeWarning, stacklevel=3)
    for name, fault in totals.first_faults(played, 1):
        heading = f"{name} failed at turn {fault.turn}, so the first legal move was played:"
        history = history_of(played.record, setup.game)
        warnings.warn(describe_fault_in(history, fault, heading), RuntimeWarning, stacklevel=3)
