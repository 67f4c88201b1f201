"""What an organiser needs to know of each member: who needs help, and how they have done."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from django.db.models import TextChoices

from players.models import VersionStatus
from tournaments.models import Member, Team
from tournaments.services.competitions.results import Results, TeamResult
from tournaments.services.competitions.standings import LadderRow, LadderStandings


class BotState(TextChoices):
    NOTHING = "nothing", "Nothing handed in"
    CHECKING = "checking", "Being checked"
    FAILED = "failed", "Latest version failed"
    CRASHING = "crashing", "Crashing in play"
    WORKING = "working", "Working"


class RosterRow(NamedTuple):
    member: Member
    team_members: list[Member]
    """All of them, in the order that they joined the competition."""
    ladder: LadderRow | None
    result: TeamResult
    has_duplicate_id: bool

    @property
    def team(self) -> Team:
        return self.member.team

    @property
    def team_name(self) -> str:
        return str(self.team_members[0])

    @property
    def teammates(self) -> list[Member]:
        return [each for each in self.team_members if each != self.member]

    @property
    def faulty_matches(self) -> int:
        """The ladder matches in which the server had to move for the version that counts."""
        return self.ladder.entrant.faulty_matches if self.ladder and not self.result.is_late else 0

    @property
    def forced_moves(self) -> int:
        """Those in the final."""
        return self.result.standing["forced_moves"] if self.result.standing else 0

    @property
    def state(self) -> BotState:
        if self.team.latest_status != VersionStatus.READY:
            return BotState(self.team.latest_status or BotState.NOTHING)
        return BotState.CRASHING if self.faulty_matches or self.forced_moves else BotState.WORKING


def roster_of(board: LadderStandings) -> list[RosterRow]:
    """In the order that the members joined. The number of queries does not grow with them."""
    teams, results = {team.pk: team for team in board.teams}, Results(board.competition)
    everyone = board.competition.members.select_related("account")
    members = [member for member in everyone if member.team_id in teams]
    by_team = defaultdict(list)
    for member in members:
        member.team = teams[member.team_id]
        by_team[member.team].append(member)
    duplicates = _duplicate_ids(members)
    return [
        RosterRow(
            member,
            by_team[member.team],
            board.line_of(member.team),
            results.of(member.team),
            _normal_form(member.student_id) in duplicates,
        )
        for member in members
    ]


def best_first(rows: list[RosterRow]) -> list[RosterRow]:
    """By the final, then by the ladder."""
    return sorted(
        rows,
        key=lambda row: (
            row.result.rank or math.inf,
            (row.ladder and row.ladder.rank) or math.inf,
            str(row.member),
        ),
    )


def _duplicate_ids(members: Iterable[Member]) -> set[str]:
    counts = Counter(_normal_form(member.student_id) for member in members)
    return {student_id for student_id, count in counts.items() if student_id and count > 1}


def _normal_form(student_id: str) -> str:
    """Without the differences that typing the same id twice can make."""
    return "".join(normalize("NFKC", student_id).casefold().replace("-", "").split())
