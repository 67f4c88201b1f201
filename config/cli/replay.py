import io
import json
import re
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from difflib import get_close_matches
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import click

from config.replay import reading
from config.replay.folder import FolderInUse, replacing_site
from config.replay.payload import ReplayedBot
from config.replay.selection import Selection
from config.replay.site import Site
from games.bots.bot import BadBot
from games.bots.loading import running_bot
from games.bots.process.sandbox.limits import SandboxFault
from games.bots.process.settings import BotSettings
from games.cli.interrupts import interruptible
from games.cli.options import game_option, python_option, sandbox_option
from games.cli.output import counted, progress
from games.client.errors import ClientError
from games.client.transport import Transport
from players.common.text import one_line, printable
from tournaments.verification.documents import Document, VerificationError, read_documents

MATCH_ADDRESS = re.compile(r"(?P<server>.+?)/matches/(?P<id>[0-9a-f-]{36})\b", re.IGNORECASE)
KEY = "kortbord.key"


class FileOrAddress(click.File):
    """A file, or the address of a match, whose record is then downloaded."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not re.match(r"https?://", str(value), re.IGNORECASE):
            return super().convert(value, param, ctx)
        if not (address := MATCH_ADDRESS.match(value)):
            self.fail("An address must be that of a match, with /matches/ and its id.", param, ctx)
        try:
            key = ctx.meta.get(KEY) if ctx else None
            with closing(Transport(address["server"], key, _log)) as server:
                record = server.get(f"matches/{address['id']}/record/")
        except ClientError as error:
            raise click.ClickException(one_line(str(error))) from None
        return io.BytesIO(json.dumps(record).encode())


@click.command(context_settings={"show_default": True})
@click.argument("file", metavar="FILE|ADDRESS", type=FileOrAddress("rb"))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the site here, and do not open it.",
)
@click.option("--player", metavar="NAME", help="Only this player's matches.")
@click.option("--lost", is_flag=True, help="Only those that --player lost.")
@click.option("--bot", metavar="BOT", help="Ask this bot again at each of --player's turns.")
@click.option(
    "--most",
    type=click.IntRange(min=1),
    default=2000,
    metavar="N",
    help="Of more matches than this, a sample gets pages. The standings count them all.",
)
@click.option(
    "--review/--no-review",
    default=True,
    help="Add the opinion of the bot learned to each finished match. It takes most of the time.",
)
@click.option(
    "--key",
    is_eager=True,
    expose_value=False,
    callback=lambda ctx, _param, key: ctx.meta.update({KEY: key}),
    help="Your key, for an address on a private server.",
)
@game_option
@python_option
@sandbox_option
def replay(
    file: io.RawIOBase,
    out: Path | None,
    player: str | None,
    lost: bool,
    bot: str | None,
    most: int,
    review: bool,
    python: str | None,
    sandbox: bool,
) -> None:
    """Turn a file of records, an export or the match at an address into a site, and open it.

    The site needs no server: open its index.html, or copy the folder to any static host.
    """
    if (lost or bot) and player is None:
        raise click.UsageError(f"{'--lost' if lost else '--bot'} needs --player.")
    selection = Selection(most, player, lost=lost)
    try:
        with interruptible(), ExitStack() as stack:
            replayed_bot = stack.enter_context(_replayed_bot(bot, python, sandbox)) if bot else None
            overview = _read(file, selection)
            folder = out or Path(mkdtemp(prefix="kortbord-replay-"))
            site = Site(stack.enter_context(replacing_site(folder)), overview, selection)
            with progress("matches") as show:
                for done, _page in enumerate(site.write(replayed_bot, reviews=review), 1):
                    show("Writing", done, len(site.matches))
    except (BadBot, VerificationError, FolderInUse, OSError, SandboxFault) as error:
        raise click.ClickException(printable(str(error))) from None
    click.echo(_summary(selection, len(site.matches)), err=True)
    is_one_record = selection.total == len(site.matches) == 1
    start = (folder / ("matches/1.html" if is_one_record else "index.html")).absolute()
    click.echo(printable(str(start)))
    if not out:
        webbrowser.open(start.as_uri())


@contextmanager
def _replayed_bot(spec: str, python: str | None, sandbox: bool) -> Iterator[ReplayedBot]:
    printed: list[str] = []
    settings = BotSettings.from_environment(python=python, sandbox=sandbox, echo=printed.append)
    with running_bot(spec, settings) as bot:
        yield ReplayedBot(Path(spec).name or spec, bot, printed)


def _read(file: io.RawIOBase, selection: Selection) -> reading.Overview:
    with progress("matches") as show:

        def documents() -> Iterator[Document]:
            for document in read_documents(io.BufferedReader(file)):
                show("Checking", selection.total, None)
                yield document

        overview = reading.read(documents(), selection)
    if (player := selection.player) is not None and player not in selection.names:
        likely = get_close_matches(player, selection.names, n=5, cutoff=0)
        raise VerificationError(
            f"No match has a player {player!r}. The nearest are: {', '.join(likely)}."
        )
    return {"title": Path(str(getattr(file, "name", "Records"))).name} | overview


def _log(text: str) -> None:
    click.echo(one_line(text), err=True)


def _summary(selection: Selection, kept: int) -> str:
    summary = f"The site has {counted(kept, 'match', 'matches')} of {selection.total}."
    if kept < selection.wanted:
        summary += (
            f" They are a sample of {selection.wanted}: choose with --player, or raise --most."
        )
    return summary
