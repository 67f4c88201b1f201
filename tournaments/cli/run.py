import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import click

from games.bots.bot import BadBot
from games.client.errors import Away, ClientError
from games.client.transport import Json, Transport
from players.common.text import one_line, printable
from tournaments.cli import conduct, report
from tournaments.cli.document import BadFile
from tournaments.cli.entrants import BotFile, find_entrants, without_broken_files
from tournaments.cli.temporary import STOP_SIGNALS, temporary_server
from tournaments.cli.tournament_file import TournamentFile, read_tournament_file


@click.group()
def tournament() -> None:
    """Run a tournament from a file."""


@tournament.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--url", envvar="KORTBORD_URL", show_envvar=True, help="A server to use, not a temporary one."
)
@click.option("--key", envvar="KORTBORD_KEY", show_envvar=True, help="An organiser's key for it.")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many processes play on the temporary server.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Save standings.csv, standings.json and export.jsonl here.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def run(
    file: Path,
    url: str | None,
    key: str | None,
    workers: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Play the tournament in a TOML or JSON FILE, and print its standings.

    An entrant is a player's name, a built-in bot with parameters (search:simulations=500) or,
    without --url, a bot file or a glob of them, relative to FILE.
    """
    if url and not key:
        raise click.ClickException("A server needs an organiser's key: --key or KORTBORD_KEY.")
    if url and workers:
        raise click.ClickException("--workers is for the temporary server. Others have their own.")
    with _clear_errors(file), _interruptible(), ExitStack() as stack:
        wanted = read_tournament_file(file)
        entrants = without_broken_files(wanted, find_entrants(wanted, temporary=not url), _log)
        if out:
            report.check_folder(out)
        if url and key:
            server = stack.enter_context(closing(Transport(url, key, _log)))
        else:
            _log("Starting a temporary server.")
            files = [entrant for entrant in entrants if isinstance(entrant, BotFile)]
            server = stack.enter_context(temporary_server(files, workers, _log))
            wanted = replace(wanted, entry_seconds=0)  # Nobody else has an account there.
        created, labels = conduct.create(server, wanted.fields, entrants)
        if url:
            stack.enter_context(_parting_advice(server, created))
        _report(server, _play(server, wanted, created), labels, out, as_json=as_json)


@contextmanager
def _parting_advice(server: Transport, created: Json) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, Away):
        address = f"{server.url}/api/v1/{conduct.path_of(created)}"
        post = 'curl -X POST -H "Authorization: Bearer $KORTBORD_KEY"'
        _log(
            "The tournament is still on the server.\n"
            f"  Follow it: {server.url}/{conduct.path_of(created)}\n"
            f"  Cancel it: {post} {address}cancel/\n"
            f"  Start it, if it is still open: {post} {address}start/"
        )
        raise


def _play(server: Transport, wanted: TournamentFile, created: Json) -> Json:
    _log(f"{one_line(created['name'])} is at {server.url}/{conduct.path_of(created)}")
    if wanted.entry_seconds:
        _log(f"Entry is open for {wanted.entry_seconds:g} seconds.")
        conduct.hold_entry_open(server, created, wanted.entry_seconds)
    if wanted.enter_invitable:
        conduct.enter_invitable(server, created, _log)
    conduct.start(server, created)
    return conduct.follow(server, created)


def _report(
    server: Transport, ended: Json, labels: Mapping[str, str], out: Path | None, *, as_json: bool
) -> None:
    for fault in report.describe_faults(server, ended, labels):
        _log(fault)
    summary = report.summarise(server, ended, labels)
    report.show(summary, as_json=as_json)
    if out:
        report.save(server, summary, out)
    if ended["status"] == "cancelled":
        raise click.ClickException("The tournament was cancelled before its end.")


@contextmanager
def _clear_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise click.ClickException(one_line(f"{file}: {error}")) from None
    except (BadBot, ClientError, OSError) as error:
        raise click.ClickException(one_line(str(error))) from None


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make a request to stop, or a terminal that closes, unwind as Ctrl-C does."""
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _log(text: str) -> None:
    click.echo(printable(text), err=True)
