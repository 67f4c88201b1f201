"""The files that `--out` saves."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

import click

from games.client.transport import Json, Transport
from players.common.text import one_line, printable
from tournaments.cli.driver import path_of
from tournaments.standings.spreadsheet import EXCEL_ENCODING, as_csv, standings_columns

SUMMARY = "standings.json"
RESULTS = "results.csv"
CHECK = "check.csv"
DOWNLOADS = ("standings.csv", "export.jsonl")


def check_folder(folder: Path) -> None:
    """Check that the results can be saved in the folder, before a long tournament is played."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        for file in (folder / name for name in (SUMMARY, RESULTS, CHECK, *DOWNLOADS)):
            if file.exists():
                file.open("a").close()
    except OSError as error:
        message = f"The results cannot be saved in {folder}: {error.strerror}."
        raise click.ClickException(one_line(message)) from None


def save(server: Transport, summary: Json, folder: Path) -> None:
    (folder / SUMMARY).write_text(json.dumps(summary, indent=2) + "\n")
    absent = [{"entrant": row["entrant"], "left_out": row["reason"]} for row in summary["left_out"]]
    columns = ["entrant", *standings_columns(summary["standings"]), "left_out"]
    _save_sheet(folder / RESULTS, columns, [*summary["standings"], *absent])
    for name in DOWNLOADS:
        server.download(path_of(summary["tournament"]) + name, folder / name)


def save_check(faults: Mapping[str, str | None], folder: Path) -> None:
    rows = [{"entrant": label, "ok": not fault, "fault": fault} for label, fault in faults.items()]
    _save_sheet(folder / CHECK, ["entrant", "ok", "fault"], rows)


def _save_sheet(file: Path, columns: list[str], rows: list[Json]) -> None:
    # A file's name may hold any bytes, and a newer server's rows may have more fields.
    cells = (
        {c: row.get(c) for c in columns} | {"entrant": printable(row["entrant"])} for row in rows
    )
    file.write_text(as_csv(columns, cells), EXCEL_ENCODING, newline="")
