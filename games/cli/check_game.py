import json
import os
import shutil
import subprocess
import textwrap

import click

from games.arena.game_check import CheckedMatch, check_matches
from games.bots.house import built_ins_for
from games.bots.loading import parse_settings
from games.cli.output import counted, progress
from games.engine.errors import EngineError
from games.engine.game import AnyGame
from games.engine.record import Record, record
from games.rules import INHERITED, LOCATIONS, find_game, locations_as_json
from players.common.processes import KORTBORD
from players.common.scratch import scratch_folder
from players.common.text import printable

LAST_MOVES = 30
HASH_SEEDS = ("1", "2", "3")
"""Each gives a set another order, and this process may happen to share one of them."""


@click.command("check-game", context_settings={"show_default": True})
@click.argument("game_name", metavar="GAME")
@click.option("--matches", type=click.IntRange(min=1), default=200, metavar="N", help="How many.")
@click.option("--seed", default="1", help="The same seed plays the same matches.")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="K=V",
    help="Fix an option of the game. The others vary from match to match.",
)
def check_game(game_name: str, matches: int, seed: str, options: tuple[str, ...]) -> None:
    """Play random matches of a game, and name what is wrong with it.

    GAME is a game's name, or the path of its file or package. The check stops after the first
    match that shows a mistake, with exit status 1.
    """
    records = []
    try:
        game = find_game(game_name)
        with progress("matches") as show:
            for checked in check_matches(game, matches, seed, parse_settings(options)):
                if checked.problems:
                    raise click.ClickException(printable(_describe(checked)))
                records.append(record(checked.referee, "check", [None] * checked.referee.seats))
                show(game.title, len(records), matches)
    except EngineError as error:
        raise click.ClickException(printable(str(error))) from None
    _replay_elsewhere(game, records)
    moves = counted(sum(len(each["moves"]) for each in records), "move")
    played = "1 match" if matches == 1 else f"{matches} matches"
    click.echo(f"OK: version {game.version} of {game.name} passed {played} with {moves}.")
    click.echo(f"Its house bots are: {', '.join(built_ins_for(game))}.")
    if not game.imagine:
        click.echo("It has no imagine, so its views were not checked for hidden information.")


def _describe(checked: CheckedMatch) -> str:
    referee, lines = checked.referee, []
    for problem, turn in checked.problems.items():
        moves = referee.moves[max(0, turn - LAST_MOVES) : turn]
        when = f"after {counted(turn, 'move')}, ending with {moves}" if moves else "at the start"
        lines += ["", problem, f"This happened {when}."]
    return (
        f"{referee.game.title} failed with {referee.seats} seats, the options {referee.options} "
        f"and the seed {referee.seed!r}.\n" + textwrap.indent("\n".join(lines), "    ")
    )


def _replay_elsewhere(game: AnyGame, records: list[Record]) -> None:
    """Replay the matches in a new process, from only the files that a bot or a kit would get."""
    if not (location := LOCATIONS.get(game.name)):
        return
    with scratch_folder() as folder:
        for path in location.files_of(game):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        (file := folder / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
        copy = location._replace(path=folder / location.path.name)
        own = {INHERITED: locations_as_json({game.name: copy}), "KORTBORD_GAMES_DIR": ""}
        for hash_seed in HASH_SEEDS:
            environment = os.environ | own | {"PYTHONHASHSEED": hash_seed}
            run = subprocess.run([*KORTBORD, "verify", file], env=environment, capture_output=True)
            if run.returncode:
                raise click.ClickException(_describe_difference(game, run.stderr))


def _describe_difference(game: AnyGame, printed: bytes) -> str:
    return (
        f"{game.title} differs when a new process replays it from a copy. Do not depend on "
        "the order of a set or on hash(). If the game needs other files, make it a package.\n"
        + printable(textwrap.indent(printed.decode(errors="replace").strip(), "    "))
    )
