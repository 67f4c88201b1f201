"""A competition as its readers see it, which a web process reads once for all of them.

Code that changes a competition must not use a snapshot, because other threads share its objects.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery

from players.common.refusals import NotFound
from players.common.statements import Slot, compiled_once
from players.models import Account, Player, VersionStatus
from tournaments.models import AuditEntry, Competition, Member, Scoreboard, Submission
from tournaments.services.competitions import delays
from tournaments.services.competitions.access import get_competition
from tournaments.services.competitions.member_report import MemberReport
from tournaments.services.competitions.results import Results
from tournaments.services.competitions.standings import LadderRow, LadderStandings
from tournaments.standings.shapes import Standing

MOST_SNAPSHOTS = 32
LIFETIME_SECONDS = 300
"""A snapshot is then read again, for what `SnapshotKey` misses, such as the clock."""
MOST_COMPETITIONS_OF_A_PLAYER = 5

Value = TypeVar("Value")


class SnapshotKey(NamedTuple):
    """Values that are quick to read, and of which one changes whenever a snapshot would."""

    last_log_entry: int | None
    status: str
    is_all_played: bool
    waiting_for: list[str]
    progress: list[object]


class Snapshot:
    """Each part is read when it is first used, so no part is older than `state`."""

    def __init__(self, competition_id: UUID, state: SnapshotKey) -> None:
        self.competition, self.state = get_competition(competition_id), state
        self.expires_at = time.monotonic() + LIFETIME_SECONDS
        self.refresh_count = 0
        """How many pauses between refreshes have ended while the competition was being read."""
        self._values: dict[Hashable, Any] = {}
        self._computing = threading.RLock()

    @cached_property
    def board(self) -> LadderStandings:
        return LadderStandings(self.competition)

    @cached_property
    def final_standings(self) -> dict[str, Standing]:
        return Results(self.competition, teams=[]).final_standings

    @cached_property
    def members(self) -> dict[int, Member]:
        """By account id."""
        teams = {team.pk: team for team in self.board.teams}
        members = [each for each in self.competition.members.all() if each.team_id in teams]
        for member in members:
            member.team = teams[member.team_id]
        return {member.account_id: member for member in members}

    def is_run_by(self, account: Account | None) -> bool:
        return self.once(("is_run_by", account), lambda: self.competition.is_run_by(account))

    def report_for(self, account: Account | None) -> MemberReport | None:
        if not (account and (member := self.members.get(account.pk))):
            return None
        return self.once(member, lambda: MemberReport(self.board, member))

    def once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute a value, and keep it for as long as this snapshot is used."""
        if key not in self._values:
            with self._computing:  # Readers that come together would otherwise all compute it.
                if key not in self._values:
                    self._values[key] = compute()
        value: Value = self._values[key]
        return value


def get_snapshot(competition_id: UUID, *, may_lag: bool = False) -> Snapshot:
    """The competition as it is now or, with `may_lag`, as it was up to one refresh ago.

    What the log records never lags. That includes each change of who may see what.
    """
    if not (found := _with_last_log_entry(competition_id)):
        raise NotFound(f"There is no competition {competition_id}.")
    last_log_entry, latest = found[0].last_log_entry, _latest(competition_id)
    with latest.lock:
        snapshot, now = latest.snapshot, time.monotonic()
        if snapshot and snapshot.state.last_log_entry != last_log_entry:
            snapshot = None
        age = now - latest.refreshed_at
        if may_lag and snapshot and age < seconds_between_refreshes(snapshot):
            return snapshot
        state = _state_of(get_competition(competition_id), last_log_entry)
        if not (snapshot and snapshot.state == state and now < snapshot.expires_at):
            snapshot = Snapshot(competition_id, state)
        if may_lag:
            latest.refreshed_at, latest.refresh_count = now, latest.refresh_count + 1
        latest.snapshot, snapshot.refresh_count = snapshot, latest.refresh_count
        return snapshot


def seconds_between_refreshes(snapshot: Snapshot) -> int:
    """A larger class has more readers."""
    return min(2 + len(snapshot.board.teams) // 20, 30)


class PlayerResult(NamedTuple):
    competition: Competition
    final: Standing | None
    ladder: LadderRow | None


def results_of(player: Player) -> list[PlayerResult]:
    """In the newest competitions that the player is entered in."""
    teams = player.teams.order_by("-competition__created_at")[:MOST_COMPETITIONS_OF_A_PLAYER]
    snapshots = {team: get_snapshot(team.competition_id) for team in teams}
    return [
        PlayerResult(
            each.competition, each.final_standings.get(player.name), each.board.line_of(team)
        )
        for team, each in snapshots.items()
    ]


@dataclass
class _Latest:
    """A competition's latest snapshot, and when a refresh last compared it with the database."""

    snapshot: Snapshot | None = None
    refreshed_at: float = -math.inf
    refresh_count: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=MOST_SNAPSHOTS)
def _latest(competition_id: UUID) -> _Latest:
    return _Latest()


def _state_of(competition: Competition, last_log_entry: int | None) -> SnapshotKey:
    is_all_played = competition.is_all_played()
    own = Q(tournament=competition.pk) | Q(tournament__in=competition.tournaments.values("pk"))
    tournaments = Scoreboard.objects.filter(own).order_by("pk")
    submissions = Submission.objects.entered_in(competition).aggregate(
        Count("pk"), Max("at"), checking=Count("pk", filter=Q(status=VersionStatus.CHECKING))
    )
    progress: list[object] = [
        *tournaments.values_list("revision", "tournament__status", "tournament__finished_matches"),
        submissions,
    ]
    waiting_for = delays.waiting_for(competition)
    return SnapshotKey(last_log_entry, competition.status, is_all_played, waiting_for, progress)


@compiled_once
def _with_last_log_entry(competition_id: Slot) -> QuerySet[Any]:
    log = AuditEntry.objects.filter(tournament=OuterRef("pk")).order_by("-pk").values("pk")
    competitions = Competition.objects.filter(pk=competition_id).select_related(None).only("pk")
    return competitions.annotate(last_log_entry=Subquery(log[:1]))
