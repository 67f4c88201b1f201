"""Verifying a file of records or an export, and collecting the data for the index page."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from config.replay.selection import Selection
from games.arena.matches import ArenaMatch, ArenaTotals
from games.engine.record import Record
from tournaments.pages.heat_map import heat_map_of
from tournaments.pages.rounds import rounds_of
from tournaments.verification.documents import NULL, Document, VerificationError, expect, within
from tournaments.verification.export import Rerun
from tournaments.verification.header import HEADER, is_header
from tournaments.verification.records import check_record

Overview = dict[str, Any]
"""A template's context."""

SHARE = (float, int, NULL)
ROW = {"rank": int, "player": str, "score": SHARE, "low": SHARE, "high": SHARE}


def read(documents: Iterator[Document], selection: Selection) -> Overview:
    """Verify each record, and offer it to the selection. Raises `VerificationError`."""
    first, take = next(documents, None), selection.offer
    if first is None:
        raise VerificationError("The file holds no record.")
    if not is_header(first.content):
        return _records(chain([first], documents), take)
    header = first.content
    with within(first.where):
        expect(header, HEADER | {"standings": [ROW]})
        expect(names := header.get("display_names", {}), dict, "display_names")
    selection.resolve_display_name(names)
    tournament = header["tournament"]
    overview = {
        "title": tournament["name"],
        "tournament": tournament | {"players": tournament["entrants"]},
        "standings": [
            row | {"display_name": names.get(row["player"])} for row in header["standings"]
        ],
        "display_names": names,
        "state": None,
    }
    if tournament["seed"] is None:  # It is not over, so only its records can be checked.
        return _records(documents, take) | overview
    rerun = Rerun(first, _take_when_checked(documents, take))
    rerun.check()
    state = rerun.state
    return overview | {
        "checked": True,
        "state": state,
        "disqualified": tournament["disqualified"],
        "verdicts": state.verdicts(),
        "rounds": rounds_of(state, None),
        "heat_map": heat_map_of(state, state.standings()),
    }


def _records(documents: Iterator[Document], take: Callable[[Record], None]) -> Overview:
    totals = ArenaTotals()
    for where, record in documents:
        with within(where):
            check_record(record)
        take(record)
        if record["result"]:
            totals.add(ArenaMatch(record, []))
    return {"standings": totals.standings() if totals.matches > 1 else [], "display_names": {}}


def _take_when_checked(
    documents: Iterator[Document], take: Callable[[Record], None]
) -> Iterator[Document]:
    """Yield each document, and pass it to `take` once the consumer has checked it."""
    for document in documents:
        yield document
        take(document.content)
