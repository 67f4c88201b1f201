"""`tournament run --check`: trying every entrant, and saying which would not play well."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path

import click

from games.bots.process.settings import BotSettings
from games.cli.output import counted
from games.client.errors import Refused
from games.client.transport import Transport
from players.common.text import one_line
from tournaments.cli import report, saving, screening
from tournaments.cli.entrants import EntrantSpec, ExistingPlayer, bot_files
from tournaments.cli.tournament_file import TournamentFile


def check(
    wanted: TournamentFile,
    entrants: Sequence[EntrantSpec],
    settings: BotSettings,
    server: Transport | None,
    out: Path | None,
    *,
    as_json: bool,
) -> None:
    failing = screening.failing_to_play(bot_files(entrants), settings, wanted)
    if server:
        failing |= _unknown_players(server, entrants)
    faults = {entrant.label: failing.get(entrant.label) for entrant in entrants}
    if out:
        saving.save_check(faults, out)
    if as_json:
        rows = [{"entrant": label, "fault": fault} for label, fault in faults.items()]
        click.echo(json.dumps({"entrants": rows}, indent=2))
    else:
        report.escape_unencodable_output()
        for label, fault in faults.items():
            click.echo(f"{'FAILED' if fault else 'ok':<7}{one_line(label)}")
            click.echo(textwrap.indent(f"{fault}\n" if fault else "", " " * 7), nl=False)
    if failing:
        raise click.ClickException(f"{len(failing)} of {counted(len(faults), 'entrant')} failed.")


def _unknown_players(server: Transport, entrants: Sequence[EntrantSpec]) -> dict[str, str]:
    unknown = {}
    for name in (entrant.name for entrant in entrants if isinstance(entrant, ExistingPlayer)):
        try:
            server.get(f"players/{name}/")
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
            unknown[name] = str(refusal.detail)
    return unknown
