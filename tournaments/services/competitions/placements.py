"""Telling a member in which competitions a version counts, and why not in the others."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from players.models import Account, Player, Version, VersionStatus
from tournaments.models import Competition, CompetitionStatus, Member, Submission, Team
from tournaments.services.competitions.access import readable_versions, with_teams


class Placement(NamedTuple):
    competition: Competition
    counts: bool
    explanation: str


def open_memberships(account: Account | None) -> list[Member]:
    """The account's memberships of competitions that still take its bots, the newest first."""
    return [member for member in _memberships(account) if member.team.is_open] if account else []


class Placements:
    """For one reader and any version of one player, in a few queries."""

    def __init__(self, reader: Account, player: Player) -> None:
        self.readable = set(readable_versions(reader, player).values_list("pk", flat=True))
        """The ids of the versions whose code and report the reader may see."""
        self.members = [
            member
            for member in _memberships(reader)
            if member.team.player == player or not member.team.competition.is_over
        ]
        self._statuses: defaultdict[int, dict[UUID, str]] = defaultdict(dict)
        submissions = Submission.objects.filter(version__player=player)
        for version, competition, status in submissions.values_list(
            "version", "team__competition", "status"
        ):
            self._statuses[version][competition] = status

    def entered_in(self, version: Version) -> list[UUID]:
        return list(self._statuses[version.pk])

    def of(self, version: Version) -> list[Placement]:
        return [self._placement(member.team, version) for member in self.members]

    def _placement(self, team: Team, version: Version) -> Placement:
        competition = team.competition
        status = self._statuses[version.pk].get(competition.pk)
        if competition.status == CompetitionStatus.CANCELLED:
            why = "that competition was cancelled"
        elif status and team.version == version.number:
            return Placement(competition, True, f"It counts in {competition}.")
        elif status == VersionStatus.CHECKING:
            return Placement(competition, False, f"It is being checked for {competition}.")
        elif status == VersionStatus.FAILED:
            why = "it failed its check there"
        elif status and team.is_open:
            why = f"you chose version {team.version} later"
        elif status:
            why = f"version {team.version} was your choice when the competition closed"
        else:
            why = _why_not_entered(team, version)
        return Placement(competition, False, f"It does not count in {competition}, because {why}.")


def _why_not_entered(team: Team, version: Version) -> str:
    competition = team.competition
    if team.deadline and version.created_at >= team.deadline:
        return "it was handed in after the competition closed"
    if team.player is None:
        return "it was not handed in for that competition"
    if team.player != version.player:
        return f"your bot there is {team.player}"
    if version.competition_id not in (None, competition.pk):
        return "it was handed in for another competition"
    if version.game not in ("", competition.ladder.game):
        return "it was handed in for another game"
    if competition.closes_at and version.created_at >= competition.closes_at:
        return "it did not name that competition, in which you have an extension"
    return "it was handed in before you entered this bot"


def _memberships(account: Account) -> QuerySet[Member]:
    return with_teams(account.memberships.order_by("-pk"))
