"""The options that several commands share."""

import click

from games.engine.errors import EngineError
from games.rules import find_game
from players.common.text import printable

BOT_HELP = """A BOT is a built-in's name, or a file, folder or zip: Python that defines
choose(view, legal_moves, rng), or JavaScript, Java or an executable that answers JSON lines.
Parameters follow a colon, as in search:simulations=500 or mine.py:depth=3,fast=true."""


def _load_games(_ctx: click.Context, _param: click.Parameter, paths: tuple[str, ...]) -> None:
    try:
        for path in paths:
            find_game(path)
    except EngineError as error:
        raise click.ClickException(printable(str(error))) from None


game_option = click.option(
    "--game",
    metavar="PATH",
    multiple=True,
    expose_value=False,
    callback=_load_games,
    help="The file or package of a game that is not installed.",
)
python_option = click.option(
    "--python", metavar="PATH", help="Run Python bots on this interpreter, not on Kortbord's."
)
sandbox_option = click.option(
    "--sandbox", is_flag=True, help="Run bot files as a server runs uploads."
)
show_prints_option = click.option(
    "--show-prints", is_flag=True, help="Pass on what bot files print, to standard error."
)
url_option = click.option(
    "--url", envvar="KORTBORD_URL", show_envvar=True, required=True, help="The server's address."
)
