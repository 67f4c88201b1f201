"""The `kortbord` command. Each subcommand is imported on use, and Django only if it needs it."""

import io
import os
import sys
from importlib import import_module
from typing import NamedTuple

import click

from games.rules import load_installed_games
from players.common.platforms import IS_WINDOWS


class Subcommand(NamedTuple):
    module: str
    summary: str
    needs_django: bool = True


SUBCOMMANDS = {
    "serve": Subcommand("config.cli.serve", "Run the whole service."),
    "web": Subcommand("config.cli.roles", "Run only the web server."),
    "worker": Subcommand("config.cli.roles", "Run only the Celery workers."),
    "beat": Subcommand("config.cli.roles", "Run only the scheduler."),
    "account": Subcommand("config.cli.account", "Manage accounts."),
    "arena": Subcommand("games.cli.arena", "Play bots against each other, offline.", False),
    "train": Subcommand("games.cli.train", "Train a bot by self-play, offline.", False),
    "check-game": Subcommand("games.cli.check_game", "Look for mistakes in a game.", False),
    "connect": Subcommand("games.cli.connect", "Play a remote player with a local bot.", False),
    "submit": Subcommand("games.cli.submit", "Upload a bot, and have it checked.", False),
    "tournament": Subcommand("tournaments.cli.run", "Run a tournament from a file.", False),
    "verify": Subcommand("tournaments.cli.verify", "Check a record or an export, offline.", False),
    "replay": Subcommand("config.cli.replay", "Make a site from records or an export.", False),
    "manage": Subcommand("config.cli.manage", "Run one of Django's commands."),
}


class Kortbord(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in SUBCOMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        entry = SUBCOMMANDS[cmd_name]
        if IS_WINDOWS and (entry.needs_django or cmd_name == "tournament"):
            raise click.ClickException(
                f"kortbord {cmd_name} needs a server, which does not run on Windows. Use WSL."
            )
        load_installed_games()
        if entry.needs_django:
            os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
            import_module("config.cli.startup").load_django()
        command: click.Command = getattr(import_module(entry.module), cmd_name.replace("-", "_"))
        return command


@click.group("kortbord", cls=Kortbord)
@click.version_option(package_name="kortbord")
def main() -> None:
    """A REST and tournament backend for the card games LAMA and Idiot."""
    if IS_WINDOWS and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Redirected output is not in Unicode.
