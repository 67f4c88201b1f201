from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from games.arena.parallel import WorkerDied
from games.bots.bot import BadBot
from games.bots.process.sandbox.limits import SandboxFault
from games.bots.process.settings import BotSettings
from games.cli.interrupts import interruptible
from games.cli.options import python_option, sandbox_option
from games.client.errors import ClientError, ServerUnavailable
from games.client.transport import Json, Transport
from players.common.documents import BadFile
from players.common.text import one_line, printable
from tournaments.cli import checking, driver, report, saving, screening
from tournaments.cli.entrants import EntrantSpec, bot_files, find_entrants
from tournaments.cli.temporary import temporary_server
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
    help="Save results.csv, standings.csv, standings.json and export.jsonl here.",
)
@click.option("--check", is_flag=True, help="Load and try every entrant, and play no tournament.")
@python_option
@sandbox_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def run(
    file: Path,
    url: str | None,
    key: str | None,
    workers: int | None,
    out: Path | None,
    check: bool,
    python: str | None,
    sandbox: bool,
    as_json: bool,
) -> None:
    """Play the tournament in a TOML or JSON FILE, and print its standings.

    An entrant is a player's name, a built-in bot with parameters (search:simulations=500) or,
    without --url, a bot's file, folder or zip, or a glob of them, relative to FILE.
    """
    if url and not key:
        raise click.ClickException("A server needs an organiser's key: --key or KORTBORD_KEY.")
    local = {"--workers": workers, "--python": python, "--sandbox": sandbox}
    if url and (flag := next(filter(local.get, local), None)):
        raise click.ClickException(f"{flag} is for the temporary server. Others have their own.")
    with _clear_errors(file), interruptible(), ExitStack() as stack:
        wanted, settings = (
            read_tournament_file(file, has_server=bool(url)),
            BotSettings.from_environment(python=python, sandbox=sandbox),
        )
        entrants = find_entrants(wanted, temporary=not url)
        if out:
            saving.check_folder(out)
        remote = stack.enter_context(closing(Transport(url, key, _log))) if url and key else None
        if check:
            return checking.check(wanted, entrants, settings, remote, out, as_json=as_json)
        if (sandbox or url) and wanted.fields.get("deals") == "duplicate":
            _log("With duplicate deals, even a sandboxed bot could pass cards between its seats.")
        left_out = screening.failing_to_load(bot_files(entrants), settings)
        entrants = _playing(wanted, entrants, left_out, out)
        if not (server := remote):
            _log("Starting a temporary server.")
            server = stack.enter_context(
                temporary_server(bot_files(entrants), settings, workers, _log)
            )
            wanted = replace(wanted, entry_seconds=0)  # Nobody else has an account there.
        created, labels = driver.create(server, wanted.fields, entrants)
        report_results = partial(_report, server, labels, left_out, out, as_json)
        return _play_and_report(server, wanted, created, report_results, is_temporary=not remote)


def _play_and_report(
    server: Transport,
    wanted: TournamentFile,
    created: Json,
    report_results: Callable[[Json], None],
    *,
    is_temporary: bool,
) -> None:
    """Play the tournament and report its results, or the partial results after Ctrl-C."""
    try:
        ended = _play(server, wanted, created)
    except (KeyboardInterrupt, ServerUnavailable) as stop:
        if not is_temporary:
            _log(_how_to_continue(server, created))
        if isinstance(stop, KeyboardInterrupt):
            if is_temporary:
                driver.cancel(server, created)
            report_results(server.get(driver.path_of(created)))
        raise
    report_results(ended)
    if ended["status"] == "cancelled":
        raise click.ClickException("The tournament was cancelled before its end.")


def _playing(
    wanted: TournamentFile,
    entrants: list[EntrantSpec],
    left_out: Mapping[str, str],
    out: Path | None,
) -> list[EntrantSpec]:
    """The entrants that are not left out. Raises `BadFile` if they cannot play a tournament."""
    for label, reason in left_out.items():
        _log(f"Leaving out {one_line(label)}: {reason}")
    playing = [entrant for entrant in entrants if entrant.label not in left_out]
    if left_out and wanted.fields["format"] == "gauntlet" and entrants[0] not in playing:
        problem = "A gauntlet cannot do without its first entrant."
    elif left_out and len(playing) < 2:
        problem = "Too few entrants are left for a tournament."
    else:
        return playing
    if out:
        saving.save_check({entrant.label: left_out.get(entrant.label) for entrant in entrants}, out)
    raise BadFile(problem)


def _how_to_continue(server: Transport, created: Json) -> str:
    address = f"{server.url}/api/v1/{driver.path_of(created)}"
    post = 'curl -X POST -H "Authorization: Bearer $KORTBORD_KEY"'
    return (
        "The tournament is still on the server, and its export verifies once it is over.\n"
        f"  Follow it: {server.url}/{driver.path_of(created)}\n"
        f"  Cancel it: {post} {address}cancel/\n"
        f"  Start it, if it is still open: {post} {address}start/"
    )


def _play(server: Transport, wanted: TournamentFile, created: Json) -> Json:
    _log(f"{one_line(created['name'])} is at {server.url}/{driver.path_of(created)}")
    if wanted.entry_seconds:
        _log(f"Entry is open for {wanted.entry_seconds:g} seconds.")
        driver.hold_entry_open(server, created, wanted.entry_seconds)
    if wanted.enter_invitable:
        driver.enter_invitable(server, created, _log)
    driver.start(server, created)
    return driver.follow(server, created)


def _report(
    server: Transport,
    labels: Mapping[str, str],
    left_out: Mapping[str, str],
    out: Path | None,
    as_json: bool,
    tournament: Json,
) -> None:
    if not tournament["started_at"]:
        return
    summary = report.summarise(server, tournament, labels, left_out)
    try:
        if out:  # first, as the terminal may have closed
            saving.save(server, summary, out)
    finally:
        for fault in report.describe_faults(server, tournament, labels):
            _log(fault)
        report.show(summary, as_json=as_json)


@contextmanager
def _clear_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise click.ClickException(one_line(f"{file}: {error}")) from None
    except (BadBot, ClientError, OSError, SandboxFault, WorkerDied) as error:
        raise click.ClickException(one_line(str(error))) from None


def _log(text: str) -> None:
    click.echo(printable(text), err=True)
