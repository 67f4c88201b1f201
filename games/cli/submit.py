import time
from contextlib import closing
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

import click

from games.bots.bot import BadBot
from games.bots.process.folders import files_in, refuse_links
from games.bots.process.uploads import digests_of
from games.cli.options import url_option
from games.client.errors import ClientError, Refused
from games.client.transport import Json, Transport
from games.rules import GAMES
from players.common.text import one_line, printable

POLL_SECONDS = 0.5
UPLOAD_SECONDS = 300
CHECK_SECONDS = 600


@click.command()
@click.argument("bot", type=click.Path(exists=True, path_type=Path))
@click.option("--player", metavar="NAME", required=True, help="It is created if need be.")
@click.option("--competition", type=click.UUID, metavar="ID", help="Enter the player in it.")
@click.option("--note", default="", metavar="TEXT", help="What is new. Anyone can read it.")
@click.option(
    "--game",
    type=click.Choice(list(GAMES), case_sensitive=False),
    help="The game to check it in. Without one it is tried in each.",
)
@url_option
@click.option(
    "--key", envvar="KORTBORD_KEY", show_envvar=True, required=True, help="Your account's key."
)
def submit(
    bot: Path,
    player: str,
    competition: UUID | None,
    note: str,
    game: str | None,
    url: str,
    key: str,
) -> None:
    """Upload BOT, a file, a folder or a zip, as a new version, and print its check's report."""
    try:
        file = _packed(bot)
        digests_of(*file)  # so that no player is made for what holds no bot
        with closing(Transport(url, key, _log)) as server:
            competition_path = f"competitions/{competition}/"
            if competition:
                game = _enter(server, competition_path, player, game)
            path = _ensure_player(server, player)
            fields = {"note": note} | ({"game": game} if game else {})
            version = server.request(
                "POST",
                f"{path}versions/",
                files={"file": file},
                data=fields,
                seconds=UPLOAD_SECONDS,
            )
            _log(f"Uploaded version {version['number']} of {player}. Waiting for its check.")
            _report(_checked(server, f"{path}versions/", version["number"]), server.get(path))
            if competition:
                _confirm_entered(server, competition_path, version["number"])
    except Refused as refusal:
        raise click.ClickException(one_line(refusal.detail or str(refusal), 1000)) from None
    except (BadBot, ClientError, OSError) as error:
        raise click.ClickException(one_line(str(error), 1000)) from None


def _packed(bot: Path) -> tuple[str, bytes]:
    """A name and its content. A folder is zipped without `.env` and its like, which hold keys."""
    if not bot.is_dir():
        return bot.name, bot.read_bytes()
    refuse_links(bot)
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in (file.relative_to(bot) for file in files_in(bot)):
            if not any(part.startswith(".env") for part in name.parts):
                archive.write(bot / name, printable(str(name)))
    return f"{bot.resolve().name}.zip", packed.getvalue()


def _ensure_player(server: Transport, name: str) -> str:
    """The player's path. The upload says so if it is not one of the account's."""
    path = f"players/{quote(name, safe='')}/"
    try:
        server.get(path)
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
        server.post("players/", name=name, uploads=True)
    return path


def _enter(server: Transport, path: str, player: str, game: str | None) -> str:
    """Make sure that the player is the account's in this competition. Returns its game."""
    competition, entered = server.get(path), server.get(f"{path}me/")["player"]
    if competition["status"] != "open":
        raise ClientError(f"{competition['name']} takes no more bots.")
    if game not in (None, competition["game"]):
        raise ClientError(f"{competition['name']} is played in {competition['game']}, not {game}.")
    if entered is None:
        _ensure_player(server, player)
        server.post(f"{path}entries/", player=player)
    elif entered != player.lower():
        raise ClientError(f"Your player in {competition['name']} is {entered}. Use that name.")
    return str(competition["game"])


def _confirm_entered(server: Transport, path: str, number: int) -> None:
    if all(version["number"] != number for version in server.get(f"{path}me/")["versions"]):
        raise ClientError(f"Version {number} came after the deadline, and does not count.")
    click.echo(f"Follow its rating at {server.url}/{path}")


def _checked(server: Transport, versions: str, number: int) -> Json:
    give_up = time.monotonic() + CHECK_SECONDS
    while (version := server.get(f"{versions}{number}/"))["status"] == "checking":
        if time.monotonic() > give_up:
            raise ClientError(f"Its check has not ended. Follow it at {server.url}/{versions}")
        server.wait(POLL_SECONDS)
    return version


def _report(version: Json, player: Json) -> None:
    click.echo(printable(version["report"]))
    active = f"version {player['version']}" if player["version"] else "no version yet"
    if version["status"] != "ready":
        raise click.ClickException(
            f"Version {version['number']} failed. {player['name']} plays {active}."
        )
    click.echo(f"Version {version['number']} is ready. {player['name']} plays {active}.")


def _log(text: str) -> None:
    click.echo(one_line(text), err=True)
