import math
import shlex
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from games.bots.house import usual_opponent
from games.bots.loading import parse_settings
from games.cli.interrupts import interruptible, uninterrupted
from games.cli.output import progress
from games.engine.errors import EngineError
from games.engine.game import AnyGame
from games.engine.options import clean_options
from games.learning.folder import Point, examine, write_bot
from games.rules import find_game
from players.common.text import one_line, printable

if TYPE_CHECKING:
    from games.learning.training import TrainingPlan

POINTS = 10
"""How often a run is examined and saved."""
LINE = "{update:6}  {cpu_minutes:11.1f}  {score:.3f}  {low:.3f} to {high:.3f}  "
BAR = 40


@click.command(context_settings={"show_default": True})
@click.argument("game_name", metavar="GAME")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--seats",
    type=int,
    multiple=True,
    metavar="N",
    show_default="all, and the fewest at half the tables",
    help="Train at tables of this size. Repeat it for a mix.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="K=V",
    help="Fix an option of the game. The others vary from match to match.",
)
@click.option(
    "--updates",
    type=click.IntRange(min=1),
    default=100,
    metavar="N",
    help="How long to train. An update learns from about 16,000 moves.",
)
@click.option(
    "--matches",
    type=click.IntRange(min=12),
    default=400,
    metavar="N",
    help="How many matches against a house bot make a point of the learning curve.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32),
    default=1,
    metavar="N",
    help="On one machine, the same seed trains the same bot.",
)
def train(
    game_name: str,
    folder: Path,
    seats: tuple[int, ...],
    options: tuple[str, ...],
    updates: int,
    matches: int,
    seed: int,
) -> None:
    """Train a small network by self-play, and write it to FOLDER as a bot. It needs torch.

    GAME is a game's name, or the path of its file or package.

    Ctrl-C stops it, and leaves the bot as it was at the last point of the learning curve.
    """
    try:
        game, fixed = find_game(game_name), parse_settings(options)
        game.require_encoding()
        cleaned = clean_options(game.options, fixed)
        for count in seats:
            game.check_seats(count)
        _check_unused(folder)
        if not find_spec("torch"):
            raise click.ClickException("Training needs torch: pip install torch")
        from games.learning.training import TrainingPlan  # noqa: PLC0415 (torch is optional)

        plan = TrainingPlan(
            game=game,
            seats=seats or _usual_mix(game),
            options={name: cleaned[name] for name in fixed},
            updates=updates,
            seed=seed,
        )
        words = ["kortbord", "train", game_name, folder.name, f"--updates={updates}"]
        words += [f"--seed={seed}", *(f"--seats={count}" for count in seats)]
        words += [f"--option={option}" for option in options]
        folder.mkdir(parents=True, exist_ok=True)
        with interruptible():
            _follow(plan, folder, matches, shlex.join(words))
    except EngineError as error:
        raise click.ClickException(printable(str(error))) from None
    except OSError as error:
        message = f"The bot cannot be saved to {folder}: {error.strerror}."
        raise click.ClickException(one_line(message)) from None
    rivals = [usual_opponent(game)] * (min(plan.seats) - 1)
    trial = ["kortbord", "arena", game_name, f"{folder}/", *rivals]
    click.echo(f"The bot is in {folder}. Try it: {shlex.join(trial)}")


def _usual_mix(game: AnyGame) -> list[int]:
    fewest, *more = game.seats
    return [*[fewest] * max(1, len(more)), *more]


def _check_unused(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise click.ClickException(one_line(f"{folder} is not empty. Name a new folder."))


def _follow(plan: "TrainingPlan", folder: Path, matches: int, command: str) -> None:
    """Train, and at each point of the learning curve print it and save the bot."""
    from games.learning.training import train  # noqa: PLC0415 (torch is optional)

    networks, done = train(plan), 0
    curve: list[Point] = []
    report = {"command": command, "torch": version("torch"), "curve": curve}
    rival = usual_opponent(plan.game)
    click.echo(f"update  CPU minutes  score against {rival}, and its 95% interval")
    for stop in sorted({math.ceil(plan.updates * n / POINTS) for n in range(1, POINTS + 1)}):
        with progress("updates") as show:
            while done < stop:
                network, done = next(networks), done + 1
                show(plan.game.title, done, plan.updates)
        curve.append(examine(network, plan, matches, done))
        with uninterrupted():
            write_bot(folder, network, report)
        click.echo(LINE.format_map(curve[-1]) + "#" * round(curve[-1]["score"] * BAR))
