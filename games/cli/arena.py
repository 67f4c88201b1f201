import json
import math
import secrets
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from games.arena.matches import Arena, ArenaMatch, ArenaTotals, name_bots
from games.arena.parallel import WorkerDied, cores
from games.bots.autoplay import Fault
from games.bots.bot import BadBot
from games.bots.loading import parse_settings
from games.cli.output import counted, describe_fault, echo_prints, show_prints_option
from games.cli.tables import print_standings
from games.engine.errors import EngineError
from games.engine.options import clean_options
from games.engine.record import Record, history_of
from games.rules import get_game
from players.common.text import one_line, printable

FAULTS_SHOWN = 3
"""How many of each bot's faults are described."""


@click.command(context_settings={"show_default": True})
@click.argument("game_name", metavar="GAME")
@click.argument("bots", metavar="BOT BOT...", nargs=-1, required=True)
@click.option(
    "--matches",
    type=click.IntRange(min=1),
    default=1200,  # Whole rotations for two to six seats.
    metavar="N",
    help="Rounded up so that each bot has each seat equally often.",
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
@show_prints_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def arena(
    game_name: str,
    bots: tuple[str, ...],
    matches: int,
    seed: str | None,
    options: tuple[str, ...],
    deals: str,
    jobs: int,
    records: Path | None,
    show_prints: bool,
    as_json: bool,
) -> None:
    """Play bots against each other, offline, with one seat for each.

    A BOT is a built-in's name, with any parameters (search:simulations=500), a Python file that
    defines choose(view, legal_moves, rng), or an executable that answers JSON lines.
    """
    try:
        game = get_game(game_name)
        game.check_seats(len(bots))
        setup = Arena(
            game=game,
            options=clean_options(game.options, parse_settings(options)),
            bots=name_bots(bots),
            seed=secrets.token_hex(4) if seed is None else seed,
            rotations=math.ceil(matches / len(bots)),
            duplicate=deals == "duplicate",
            echo=echo_prints if show_prints else None,
        )
        if not setup.seed.isprintable():
            raise click.ClickException("The seed must be printable text.")
        with setup.run(jobs) as played:
            totals = _follow(setup, played, records)
    except (BadBot, EngineError, OSError, WorkerDied) as error:
        raise click.ClickException(printable(str(error))) from None
    if setup.matches != matches:
        click.echo(f"Played {setup.matches} matches, so that seats were shared evenly.", err=True)
    _report(setup, totals, as_json=as_json)


def _follow(setup: Arena, matches: Iterator[ArenaMatch], records: Path | None) -> ArenaTotals:
    totals, console = ArenaTotals(), Console(stderr=True)
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal or setup.echo is not None,
    )
    with progress, ExitStack() as stack:
        file: TextIO | None = None
        for played in progress.track(matches, setup.matches, description=setup.game.title):
            if records:
                # Opened only now, so that a bot that fails to load wipes out no earlier records.
                file = file or stack.enter_context(_open(records))
                file.write(json.dumps(played.record) + "\n")
            for report in _first_faults(setup, totals, played):
                console.out(report, highlight=False)
            totals.add(played)
    return totals


def _open(records: Path) -> TextIO:
    try:
        return records.open("w", encoding="utf-8")
    except OSError as error:
        message = f"The records cannot be saved to {records}: {error.strerror}."
        raise click.ClickException(one_line(message)) from None


def _first_faults(setup: Arena, totals: ArenaTotals, played: ArenaMatch) -> Iterator[str]:
    for seat, name in enumerate(played.record["players"]):
        faults = [fault for fault in played.faults if fault.seat == seat]
        for fault in faults[: max(0, FAULTS_SHOWN - totals.faults[str(name)])]:
            yield _describe(setup, played.record, fault)


def _describe(setup: Arena, record: Record, fault: Fault) -> str:
    position = history_of(record, setup.game).until(fault.turn).replay()
    heading = f"{record['players'][fault.seat]} failed in {record['id']} at turn {fault.turn}:"
    return describe_fault(heading, fault.reason, position.view(fault.seat), position.legal_moves())


def _report(setup: Arena, totals: ArenaTotals, *, as_json: bool) -> None:
    for name, count in totals.faults.items():
        click.echo(
            f"{name} failed {counted(count, 'time')}. The first legal move was played instead, "
            "and three failures in a row forfeit a match.",
            err=True,
        )
    if as_json:
        summary = {"standings": totals.standings(), "moves": totals.moves, "matches": setup.matches}
        click.echo(json.dumps(summary | {"seed": setup.seed, "faults": totals.faults}, indent=2))
    else:
        title = f"{setup.game.title}, {setup.matches} matches, seed {setup.seed}"
        print_standings(title, totals.standings())
