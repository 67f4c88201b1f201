"""What an organiser takes home: a row of results for each member, and each team's code."""

from collections.abc import Iterator
from io import BytesIO, RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from games.bots.process.uploads import files_of
from games.services import uploads
from players.models import Account, VersionStatus
from tournaments.models import Competition, EntryStatus, Submission, Team
from tournaments.services.competitions import similarity
from tournaments.services.competitions.access import check_staff
from tournaments.services.competitions.roster import RosterRow, best_first, roster_of
from tournaments.services.competitions.standings import LadderRow, LadderStandings
from tournaments.standings.spreadsheet import as_csv

FROM_THE_FINAL = ("score", "low", "high", "matches", "wins", "forced_moves", "forfeits")
COLUMNS = (
    *("username", "real_name", "player", "status", "version", "versions", "handed_in_at"),
    *("rank", *FROM_THE_FINAL),
    *("ladder_rank", "ladder_rating", "ladder_low", "ladder_high", "ladder_matches", "digest"),
    *("file_name", "final_status", "raw_score", "student_id", "duplicate_id", "team", "late"),
    *("plays_like", "agreement", "same_code_as"),
)
AGAINST_A_BASELINE = {"": "score", "_low": "low", "_high": "high", "_verdict": "verdict"}


def results_csv(by: Account, competition: Competition) -> str:
    """A row for each person, the best first. `final_status` says if the row's result stands."""
    check_staff(by, competition)
    board = LadderStandings(competition)
    similarities = {each.player: each for each in similarity.similarities(board)}
    rows = []
    for row in best_first(roster_of(board)):
        cells = _identity(row) | _handed_in(row.team) | _on_the_ladder(row.ladder) | _result(row)
        if found := similarities.get(cells["player"]):
            cells |= {"plays_like": found.plays_like, "agreement": found.agreement}
            cells["same_code_as"] = " ".join(found.same_code_as)
        rows.append(cells)
    against = [f"vs_{player}{part}" for player in board.baselines for part in AGAINST_A_BASELINE]
    return as_csv([*COLUMNS, *against], rows)


def sources_zip(by: Account, competition: Competition) -> Iterator[bytes]:
    """A zip in pieces, so that memory holds one team's code at a time."""
    check_staff(by, competition)
    return _zipped({row.team_name: row.team for row in roster_of(LadderStandings(competition))})


class _StreamBuffer(RawIOBase):
    """A file that cannot seek, so `ZipFile` never goes back to what has been taken from it."""

    def __init__(self) -> None:
        self._written = BytesIO()

    def write(self, data: Any) -> int:
        return self._written.write(data)

    def take(self) -> bytes:
        taken, self._written = self._written, BytesIO()
        return taken.getvalue()


def _zipped(teams: dict[str, Team]) -> Iterator[bytes]:
    with ZipFile(outlet := _StreamBuffer(), "w", ZIP_DEFLATED) as archive:
        for folder, team in teams.items():
            archive.mkdir(folder, 0o755)
            if (submission := _to_mark(team)) and not (version := submission.version).is_erased:
                for name, file in files_of(version.file_name, uploads.source_of(version)):
                    archive.write(file, f"{folder}/{name}")
            yield outlet.take()
    yield outlet.take()


def _to_mark(team: Team) -> Submission | None:
    """The version that counts or, if none works, the last attempt."""
    submissions = team.submissions.select_related("version__player")
    return submissions.filter(status=VersionStatus.READY).first() or submissions.first()


def _identity(row: RosterRow) -> dict[str, Any]:
    return {
        "username": str(row.member),
        "real_name": row.member.real_name,
        "student_id": row.member.student_id,
        "duplicate_id": row.has_duplicate_id,
        "team": row.team_name,
        "player": row.team.player.name if row.team.player else None,
    }


def _handed_in(team: Team) -> dict[str, Any]:
    cells: dict[str, Any] = {"status": "nothing", "versions": team.submissions.count()}
    if submission := _to_mark(team):
        version = submission.version
        cells |= {"status": submission.status, "version": version.number, "digest": version.digest}
        cells["file_name"] = version.file_name
        cells["handed_in_at"] = f"{version.created_at:%Y-%m-%dT%H:%M:%SZ}"
    return cells


def _on_the_ladder(line: LadderRow | None) -> dict[str, Any]:
    if not (line and (estimate := line.entrant.estimate)):
        return {}
    return {
        "ladder_rank": line.rank,
        "ladder_rating": estimate.rating,
        "ladder_low": estimate.low,
        "ladder_high": estimate.high,
        "ladder_matches": line.entrant.matches,
    }


def _result(row: RosterRow) -> dict[str, Any]:
    result = row.result
    cells: dict[str, Any] = {"rank": result.rank, "late": result.is_late}
    cells["final_status"] = result.status
    if standing := dict(result.standing or {}):
        cells |= {column: standing[column] for column in FROM_THE_FINAL}
        cells["raw_score"] = standing.get("raw_score", standing["score"])
    if result.is_disqualified:
        cells["status"] = EntryStatus.DISQUALIFIED
    for name, score in result.baselines.items():
        for part, field in AGAINST_A_BASELINE.items():
            cells[f"vs_{name}{part}"] = getattr(score, field)
    return cells
