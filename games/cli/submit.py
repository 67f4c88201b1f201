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
NO_COMPETITION = "It is not entered in any competition."


@click.command()
@click.argument("bot", type=click.Path(exists=True, path_type=Path))
@click.option("--player", metavar="NAME", required=True, help="It is created if need be.")
@click.option("--competition", type=click.UUID, metavar="ID", help="Hand it in for this one only.")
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
            if competition:
                _check_entry(server, competition, player, game)
            path = _ensure_player(server, player)
            chosen = {"game": game, "competition": competition}
            fields = {"note": note} | {name: str(value) for name, value in chosen.items() if value}
            version = server.request(
                "POST",
                f"{path}versions/",
                files={"file": file},
                data=fields,
                seconds=UPLOAD_SECONDS,
            )
            _log(
                f"Uploaded version {version['number']} of {player}, {file[0]}. "
                "Waiting for its check."
            )
            _report(_checked(server, f"{path}versions/", version["number"]), server.get(path))
            if competition:
                click.echo(f"Follow its rating at {server.url}/competitions/{competition}/")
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
        for name in (file.relative_to(bot) for file in files_in(bot) if not file.is_symlink()):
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


def _check_entry(server: Transport, competition_id: UUID, player: str, game: str | None) -> None:
    """Refuse what the server would, before a player is created for it."""
    path = f"competitions/{competition_id}/"
    competition, own = server.get(path), server.get(f"{path}me/")
    entered = own["player"]
    if not own.get("is_open", competition["status"] == "open"):  # An older server does not say.
        raise ClientError(f"{competition['name']} takes no more bots.")
    if game not in (None, competition["game"]):
        raise ClientError(f"{competition['name']} is played in {competition['game']}, not {game}.")
    if entered not in (None, player.lower()):
        raise ClientError(f"Your player in {competition['name']} is {entered}. Use that name.")


def _checked(server: Transport, versions: str, number: int) -> Json:
    give_up = time.monotonic() + CHECK_SECONDS
    while (version := server.get(f"{versions}{number}/"))["status"] == "checking":
        if time.monotonic() > give_up:
            raise ClientError(f"Its check has not ended. Follow it at {server.url}/{versions}")
        server.wait(POLL_SECONDS)
    return version


def _report(version: Json, player: Json) -> None:
    click.echo(printable(version["report"]))
    for placement in version.get("placements") or [{"explanation": NO_COMPETITION}]:
        click.echo(one_line(placement["explanation"]))
    active = f"version {player['version']}" if player["version"] else "no version yet"
    if version["status"] != "ready":
        raise click.ClickException(
            f"Version {version['number']} failed. {player['name']} plays {active}."
        )
    click.echo(f"Version {version['number']} is ready. {player['name']} plays {active}.")


def _log(text: str) -> None:
    click.echo(one_line(text), err=True)
