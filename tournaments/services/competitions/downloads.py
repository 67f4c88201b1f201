"""What an organiser takes home: a row of results and a folder of code for each member."""

from collections.abc import Iterator
from io import BytesIO, RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from games.bots.process.uploads import files_of
from games.services import uploads
from players.models import Account, VersionStatus
from tournaments.models import Competition, EntryStatus, Member, Submission
from tournaments.services.competitions.access import check_own
from tournaments.services.competitions.standings import LadderStandings
from tournaments.standings.spreadsheet import as_csv

FROM_THE_FINAL = ("rank", "score", "low", "high", "matches", "wins", "forced_moves", "forfeits")
COLUMNS = (
    *("username", "real_name", "player", "status", "version", "versions", "handed_in_at"),
    *FROM_THE_FINAL,
    *("ladder_rank", "ladder_rating", "ladder_low", "ladder_high", "ladder_matches", "digest"),
    *("file_name", "final_status", "raw_score"),
)


def results_csv(by: Account, competition: Competition) -> str:
    """The best first: by the final, then by the ladder. `final_status` says if the ranks stand."""
    check_own(by, competition)
    board, final = LadderStandings(competition), competition.final
    standings = {row["player"]: dict(row) for row in final.standings()} if final else {}
    left = {e.player_id: e.status for e in final.ordered_entries} if final else {}
    rows = []
    for member in board.members:
        row = _handed_in(member) | _on_the_ladder(board, member)
        row["final_status"] = final.status if final else "not started"
        if standing := standings.get(row["player"]):
            row |= {column: standing[column] for column in FROM_THE_FINAL}
            row["raw_score"] = standing.get("raw_score", standing["score"])
        if (status := left.get(member.player_id or 0, EntryStatus.ACTIVE)) != EntryStatus.ACTIVE:
            row["status"] = status
        rows.append(row)
    last = len(rows) + len(board.lines)
    rows.sort(key=lambda r: (r.get("rank") or last, r.get("ladder_rank") or last, r["username"]))
    return as_csv(COLUMNS, rows)


def sources_zip(by: Account, competition: Competition) -> Iterator[bytes]:
    """A zip in pieces, so that memory holds one member's code at a time."""
    check_own(by, competition)
    return _zipped(by, list(competition.members.select_related("account").order_by("pk")))


class _StreamBuffer(RawIOBase):
    """A file that cannot seek, so `ZipFile` never goes back to what has been taken from it."""

    def __init__(self) -> None:
        self._written = BytesIO()

    def write(self, data: Any) -> int:
        return self._written.write(data)

    def take(self) -> bytes:
        taken, self._written = self._written, BytesIO()
        return taken.getvalue()


def _zipped(by: Account, members: list[Member]) -> Iterator[bytes]:
    with ZipFile(outlet := _StreamBuffer(), "w", ZIP_DEFLATED) as archive:
        for member in members:
            archive.mkdir(str(member), 0o755)
            if submission := _to_mark(member):
                content = uploads.source_of(by, version := submission.version)
                for name, file in files_of(version.file_name, content):
                    archive.write(file, f"{member}/{name}")
            yield outlet.take()
    yield outlet.take()


def _to_mark(member: Member) -> Submission | None:
    """The version that counts or, if none works, the last attempt."""
    submissions = member.submissions.select_related("version__player")
    return submissions.filter(status=VersionStatus.READY).first() or submissions.first()


def _handed_in(member: Member) -> dict[str, Any]:
    row = {
        "username": str(member),
        "real_name": member.real_name,
        "player": member.player.name if member.player else None,
        "status": "nothing",
        "versions": member.submissions.count(),
    }
    if submission := _to_mark(member):
        version = submission.version
        row |= {"status": submission.status, "version": version.number, "digest": version.digest}
        row["file_name"] = version.file_name
        row["handed_in_at"] = f"{version.created_at:%Y-%m-%dT%H:%M:%SZ}"
    return row


def _on_the_ladder(board: LadderStandings, member: Member) -> dict[str, Any]:
    if not (line := board.line_of(member)) or not (estimate := line.entrant.estimate):
        return {}
    return {
        "ladder_rank": line.rank,
        "ladder_rating": estimate.rating,
        "ladder_low": estimate.low,
        "ladder_high": estimate.high,
        "ladder_matches": line.entrant.matches,
    }
