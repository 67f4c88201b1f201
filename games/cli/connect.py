import math
import os
import time
from contextlib import closing

import click

from games.bots.bot import BadBot
from games.bots.loading import running_bot
from games.bots.process.settings import BotSettings
from games.cli.interrupts import interruptible
from games.cli.options import BOT_HELP, python_option, show_prints_option, url_option
from games.cli.output import counted, echo_prints
from games.cli.remote_player import RemotePlayer
from games.cli.seeking import SeekRenewer
from games.client.errors import ClientError
from games.client.transport import Json, Transport
from players.common.text import one_line, printable


@click.command(epilog=BOT_HELP)
@click.argument("spec", metavar="BOT")
@url_option
@click.option(
    "--key",
    envvar="KORTBORD_KEY",
    show_envvar=True,
    required=True,
    help="The player's key. With an account key, the bot plays all of its remote players.",
)
@click.option("--matches", type=click.IntRange(min=1), metavar="N", help="Exit once N have ended.")
@click.option(
    "--seek",
    "games",
    multiple=True,
    metavar="GAME",
    help="Have the server find rated matches of this game. You can repeat it.",
)
@click.option("--seats", type=int, metavar="N", show_default="the fewest", help="For --seek.")
@click.option(
    "--at-once",
    type=click.IntRange(1, 1000),
    metavar="N",
    show_default="1",
    help="The most matches that each --seek plays together.",
)
@python_option
@show_prints_option
def connect(
    spec: str,
    url: str,
    key: str,
    matches: int | None,
    games: tuple[str, ...],
    seats: int | None,
    at_once: int | None,
    python: str | None,
    show_prints: bool,
) -> None:
    """Play a remote player's turns with a local bot, and print a line for each match that ends."""
    if (seats or at_once) and not games:
        raise click.UsageError("--seats and --at-once need --seek.")
    echo = echo_prints if show_prints else None
    try:
        settings = BotSettings.from_environment(python=python, echo=echo)
        has_own_limit = os.environ.get("KORTBORD_BOT_SECONDS", "").strip()
        most_seconds = settings.seconds if has_own_limit else math.inf
        with (
            interruptible(),
            closing(Transport(url, key, _log_line, persistent=True)) as server,
            running_bot(spec, settings) as bot,
            closing(RemotePlayer(server, bot, _log, most_seconds)) as player,
        ):
            seeks = SeekRenewer(server, games, seats, at_once or 1, _log_line)
            try:
                _follow(player, seeks, matches)
            finally:
                with closing(Transport(url, key, _log_line)) as impatient:
                    seeks.delete(impatient)
    except KeyboardInterrupt:
        _log("Stopped.")
    except BadBot as error:
        raise click.ClickException(printable(str(error))) from None
    except ClientError as error:
        raise click.ClickException(one_line(str(error))) from None


def _follow(player: RemotePlayer, seeks: SeekRenewer, matches: int | None) -> None:
    count = 0
    for ended in player.play():
        for match in ended:
            click.echo(one_line(_outcome(match)))
        count += len(ended)
        if matches and count >= matches:
            return
        seeks.renew()


def _outcome(match: Json) -> str:
    players = ", ".join(name or "(open)" for name in match["players"])
    result, seat = match["result"], match["seat"]
    facts = [result["reason"] if result else match.get("end_reason") or match["status"]]
    if result and seat is not None:
        places = result["places"]
        shared = "shared " if places.count(places[seat]) > 1 else ""
        facts.insert(0, f"{shared}place {places[seat]} of {len(places)} in seat {seat}")
    if match.get("rated"):
        facts.append("rated")
    if forced := match.get("forced"):
        facts.append(f"{counted(len(forced), 'forced move')} at the table")
    facts += [f"seat {forfeit['seat']} forfeited" for forfeit in match.get("forfeits", [])]
    return f"{match['id']} {match['game']} ({players}): {', '.join(facts)}"


def _log_line(text: str) -> None:
    _log(one_line(text))


def _log(text: str) -> None:
    click.echo(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {text}", err=True)
