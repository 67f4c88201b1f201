import io
from collections.abc import Iterator
from itertools import chain

import click

from games.cli.options import game_option
from games.cli.output import counted
from players.common.text import printable
from tournaments.verification.documents import Document, VerificationError, read_documents, within
from tournaments.verification.export import Rerun
from tournaments.verification.header import is_header
from tournaments.verification.records import check_record


@click.command()
@click.argument("file", type=click.File("rb"))
@game_option
def verify(file: io.RawIOBase) -> None:
    """Check FILE offline: a match's record, records one to a line, or a tournament's export.

    Every match is replayed from its seed. In an export the seeds, the schedule and the standings
    are worked out again too. The first thing that is wrong is named, with exit status 1.
    """
    try:
        click.echo(_verified(read_documents(io.BufferedReader(file))))
    except VerificationError as error:
        raise click.ClickException(printable(str(error))) from None


def _verified(documents: Iterator[Document]) -> str:
    first = next(documents, None)
    if first is None:
        raise VerificationError("The file holds no record.")
    if is_header(first.content):
        return _verified_export(Rerun(first, documents))
    records = moves = unfinished = 0
    for where, record in chain([first], documents):
        with within(where):
            moves += check_record(record).turn
        records += 1
        unfinished += record["result"] is None
    remark = f" {unfinished} stopped before the end, with no result." if unfinished else ""
    return f"OK: {counted(records, 'record')} and {counted(moves, 'move')} replayed.{remark}"


def _verified_export(rerun: Rerun) -> str:
    rerun.check()
    return (
        f"OK: {counted(rerun.matches, 'record')} and {counted(rerun.moves, 'move')} replayed. "
        f"They give the schedule and the standings of this {rerun.tournament['status']} "
        f"tournament.\nIts seed's hash is {rerun.tournament['seed_hash']}."
    )
