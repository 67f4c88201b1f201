"""Finding the bot files that cannot play, before a tournament starts."""

from collections.abc import Callable, Sequence
from functools import partial

from games.arena.parallel import cores, in_parallel
from games.arena.trial import try_out
from games.bots.bot import BadBot
from games.bots.process.files import FileBot
from games.bots.process.folders import digest_of
from games.bots.process.os_errors import os_errors_as_bad_bot
from games.bots.process.sandbox.bot import file_bot
from games.bots.process.settings import BotSettings
from games.cli.output import progress
from games.rules import get_game
from tournaments.cli.entrants import BotFile
from tournaments.cli.tournament_file import TournamentFile

Test = Callable[[FileBot], str | None]
"""Says why a bot fails, if it does."""


def failing_to_load(files: Sequence[BotFile], settings: BotSettings) -> dict[str, str]:
    """Why each file fails to load, by its label."""
    return _failing(files, settings, lambda bot: bot.start(), "Loading")


def failing_to_play(
    files: Sequence[BotFile], settings: BotSettings, wanted: TournamentFile
) -> dict[str, str]:
    """Why each file fails to load, or fails in a few matches of the tournament's game."""
    if not files:
        return {}
    game, seats, options = (wanted.fields[key] for key in ("game", "seats", "options"))
    bank = wanted.fields.get("match_seconds")
    trial = partial(try_out, game=get_game(game), seats=seats, options=options, match_seconds=bank)
    return _failing(files, settings, lambda bot: trial(bot).fault, "Trying")


def _failing(
    files: Sequence[BotFile], settings: BotSettings, test: Test, doing: str
) -> dict[str, str]:
    faults = {}
    with (
        in_parallel(
            lambda share: (_fault(files[n], settings, test) for n in share), len(files), cores()
        ) as results,
        progress("bots") as show,
    ):
        for done, (file, fault) in enumerate(zip(files, results, strict=True), 1):
            if fault:
                faults[file.label] = fault
            show(doing, done, len(files))
    return faults


def _fault(file: BotFile, settings: BotSettings, test: Test) -> str | None:
    try:
        with os_errors_as_bad_bot(file.path.name, "read"):
            digest = digest_of(file.path)
        # With a digest it runs as it will on the server: a folder from a copy.
        with file_bot(file.path, settings, digest) as bot:
            return test(bot)
    except BadBot as error:
        return str(error)
