import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TextIO

import click

from games.arena.faults import describe_fault_in
from games.arena.matches import Arena, ArenaMatch, ArenaTotals, distinct_names, until_decided
from games.arena.parallel import WorkerDied, cores
from games.bots.bot import BadBot
from games.bots.loading import parse_settings
from games.bots.process.sandbox.limits import SandboxFault
from games.bots.process.settings import BotSettings
from games.cli.interrupts import interruptible, uninterrupted
from games.cli.options import BOT_HELP, python_option, sandbox_option, show_prints_option
from games.cli.output import counted, echo_prints, progress
from games.cli.tables import print_standings, print_timings
from games.engine.errors import EngineError
from games.engine.record import history_of
from games.engine.sequential import Finding, SequentialTest
from players.common.text import one_line, printable

FAULTS_SHOWN = 3
"""How many of each bot's faults are described."""
MATCHES = 1200
"""Whole rotations for two to six seats."""
MATCHES_TO_DECIDE = 10_000
VERDICTS: dict[Finding, str] = {
    "better": "{0} is better than {1}.",
    "worse": "{0} is worse than {1}.",
    "undecided": "Undecided: these matches show no clear difference between {0} and {1}.",
}


@click.command(context_settings={"show_default": True}, epilog=BOT_HELP)
@click.argument("game_name", metavar="GAME")
@click.argument("bots", metavar="BOT BOT...", nargs=-1, required=True)
@click.option(
    "--matches",
    type=click.IntRange(min=1),
    show_default=f"{MATCHES}, or at most {MATCHES_TO_DECIDE} with --until-decided",
    metavar="N",
    help="Rounded up so that each bot has each seat equally often.",
)
@click.option(
    "--until-decided",
    "decides",
    is_flag=True,
    help="With two bots, stop as soon as it is clear whether the first is better or worse.",
)
@click.option("--seed", show_default="a new one", help="The same seed plays the same matches.")
@click.option(
    "--option", "options", multiple=True, metavar="K=V", help="Set an option of the game."
)
@click.option(
    "--deals",
    type=click.Choice(["fresh", "duplicate"], case_sensitive=False),
    default="fresh",
    help="With duplicate, each bot plays each side of the same cards.",
)
@click.option(
    "--match-seconds",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Give each bot file a time bank of this size for each match.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    default=cores,
    show_default="every core",
    metavar="N",
    help="How many processes play.",
)
@click.option(
    "--records",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save each match's record, as a line of JSON.",
)
@python_option
@sandbox_option
@show_prints_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def arena(
    game_name: str,
    bots: tuple[str, ...],
    matches: int | None,
    decides: bool,
    seed: str | None,
    options: tuple[str, ...],
    deals: str,
    match_seconds: float | None,
    jobs: int,
    records: Path | None,
    python: str | None,
    sandbox: bool,
    show_prints: bool,
    as_json: bool,
) -> None:
    """Play bots against each other, offline, with one seat for each.

    GAME is a game's name, or the path of its file or package.

    Ctrl-C stops it, with the standings and the records of the rotations that are over.
    """
    if decides and len(bots) != 2:
        raise click.UsageError(f"--until-decided compares two bots, not {len(bots)}.")
    matches = matches or (MATCHES_TO_DECIDE if decides else MATCHES)
    totals, test = ArenaTotals(), SequentialTest() if decides else None
    try:
        setup = Arena.of(
            game_name,
            dict(zip(distinct_names(bots), bots, strict=True)),
            matches=matches,
            seed=seed,
            options=parse_settings(options),
            duplicate=deals == "duplicate",
            match_seconds=match_seconds,
            settings=BotSettings.from_environment(
                python=python, sandbox=sandbox, echo=echo_prints if show_prints else None
            ),
        )
        if not setup.seed.isprintable():
            raise click.ClickException("The seed must be printable text.")
        with interruptible(), setup.run(jobs) as played:
            wanted = until_decided(played, next(iter(setup.bots)), test) if test else played
            _follow(setup, wanted, totals, records)
    except KeyboardInterrupt:
        if not totals.matches:
            raise
        _report(setup, totals, test, as_json=as_json)
        raise click.ClickException(
            f"Stopped after {totals.matches} of {setup.matches} matches."
        ) from None
    except (BadBot, EngineError, OSError, SandboxFault, WorkerDied) as error:
        raise click.ClickException(printable(str(error))) from None
    if totals.matches > matches:
        click.echo(f"Played {setup.matches} matches, so that seats were shared evenly.", err=True)
    _report(setup, totals, test, as_json=as_json)


def _follow(
    setup: Arena, matches: Iterator[ArenaMatch], totals: ArenaTotals, records: Path | None
) -> None:
    """Count and save the matches, a whole rotation at a time."""
    with progress("matches", bar=not setup.settings.echo) as show, ExitStack() as stack:
        file: TextIO | None = None
        while rotation := list(islice(matches, len(setup.bots))):
            with uninterrupted():
                if records:
                    # Opened late, so that a bot that fails to load wipes out no earlier records.
                    file = file or stack.enter_context(_open(records))
                    file.writelines(json.dumps(played.record) + "\n" for played in rotation)
                for played in rotation:
                    for report in _first_faults(setup, totals, played):
                        click.echo(report, file=sys.stderr)  # which the bar keeps clear of
                    totals.add(played)
            show(setup.game.title, totals.matches, setup.matches)


def _open(records: Path) -> TextIO:
    try:
        return records.open("w", encoding="utf-8", newline="\n")
    except OSError as error:
        message = f"The records cannot be saved to {records}: {error.strerror}."
        raise click.ClickException(one_line(message)) from None


def _first_faults(setup: Arena, totals: ArenaTotals, played: ArenaMatch) -> Iterator[str]:
    if report := totals.first_game_error(played):
        yield report
    for name, fault in totals.first_faults(played, FAULTS_SHOWN):
        heading = f"{name} failed in {played.record['id']} at turn {fault.turn}:"
        yield describe_fault_in(history_of(played.record, setup.game), fault, heading)


def _report(
    setup: Arena, totals: ArenaTotals, test: SequentialTest | None, *, as_json: bool
) -> None:
    for name, count in totals.faults.items():
        click.echo(
            f"{name} failed {counted(count, 'time')}. The first legal move was played instead, "
            "and three failures in a row forfeit a match.",
            err=True,
        )
    if totals.game_errors:
        stopped = f"{totals.game_errors} of {totals.matches}"
        click.echo(f"An error in the game stopped {stopped} matches. They count as ties.", err=True)
    if as_json:
        summary = {
            "standings": totals.standings(),
            "moves": totals.moves,
            "matches": totals.matches,
            "seed": setup.seed,
            "faults": totals.faults,
            "game_errors": totals.game_errors,
            "timing": totals.timing_rows(),
        }
        click.echo(json.dumps(summary | ({"verdict": test.verdict} if test else {}), indent=2))
    else:
        title = f"{setup.game.title}, {totals.matches} matches, seed {setup.seed}"
        print_standings(title, totals.standings())
        print_timings(totals.timings, setup.settings.seconds, setup.match_seconds)
        if test:
            click.echo(VERDICTS[test.verdict].format(*setup.bots))
