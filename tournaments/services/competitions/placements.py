"""Telling a version's owner in which competitions it counts, and why not in the others."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from players.models import Account, Player, Version, VersionStatus
from tournaments.models import Competition, CompetitionStatus, Member, Submission


class Placement(NamedTuple):
    competition: Competition
    counts: bool
    explanation: str


def open_memberships(account: Account | None) -> list[Member]:
    """The account's memberships of competitions that still take bots, the newest first."""
    if account is None:
        return []
    members = _members().filter(account=account, competition__status=CompetitionStatus.OPEN)
    return [member for member in members if member.competition.is_open]


class Placements:
    """For any version of one player, in two queries."""

    def __init__(self, player: Player) -> None:
        relevant = Q(player=player) | Q(competition__ended_at=None)
        self.members = list(_members().filter(relevant, account=player.owner_id or 0))
        self._statuses: defaultdict[int, dict[UUID, str]] = defaultdict(dict)
        submissions = Submission.objects.filter(version__player=player)
        for version, competition, status in submissions.values_list(
            "version", "member__competition", "status"
        ):
            self._statuses[version][competition] = status

    def entered_in(self, version: Version) -> list[UUID]:
        return list(self._statuses[version.pk])

    def of(self, version: Version) -> list[Placement]:
        return [self._placement(member, version) for member in self.members]

    def _placement(self, member: Member, version: Version) -> Placement:
        competition = member.competition
        status = self._statuses[version.pk].get(competition.pk)
        if competition.status == CompetitionStatus.CANCELLED:
            why = "that competition was cancelled"
        elif status and member.version == version.number:
            return Placement(competition, True, f"It counts in {competition}.")
        elif status == VersionStatus.CHECKING:
            return Placement(competition, False, f"It is being checked for {competition}.")
        elif status == VersionStatus.FAILED:
            why = "it failed its check there"
        elif status and competition.is_open:
            why = f"you chose version {member.version} later"
        elif status:
            why = f"version {member.version} was your choice when the competition closed"
        else:
            why = _why_not_entered(member, version)
        return Placement(competition, False, f"It does not count in {competition}, because {why}.")


def _why_not_entered(member: Member, version: Version) -> str:
    competition = member.competition
    if competition.closes_at and version.created_at >= competition.closes_at:
        return "it was handed in after the competition closed"
    if member.player is None:
        return "it was not handed in for that competition"
    if member.player != version.player:
        return f"your bot there is {member.player}"
    if version.competition_id not in (None, competition.pk):
        return "it was handed in for another competition"
    if version.game not in ("", competition.ladder.game):
        return "it was handed in for another game"
    return "it was handed in before you entered this bot"


def _members() -> QuerySet[Member]:
    members = Member.objects.with_versions().select_related("competition__ladder", "player")
    return members.order_by("-pk")
