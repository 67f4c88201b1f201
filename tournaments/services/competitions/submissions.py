"""Which versions are entered in a competition: those that a member chooses before the deadline.

That is settled in the upload's own transaction, so it does not matter when a worker next looks.
Each function needs the player to be locked.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from players.models import Player, Version, VersionStatus
from players.services.versions import version_chosen
from tournaments.models import Competition, CompetitionStatus, Member
from tournaments.services.competitions import checking
from tournaments.services.queueing import request_advance


def submit_present_versions(member: Member, player: Player) -> None:
    """Submit a newly entered player's active version, and any that may yet take its place."""
    own = player.versions.filter(Q(competition_id=None) | Q(competition_id=member.competition_id))
    unchecked = [
        each for each in own.filter(status=VersionStatus.CHECKING) if not each.is_overruled
    ]
    present = [*own.filter(number=player.version or 0), *unchecked] or own.order_by("-number")[:1]
    now = timezone.now()
    for version in present:
        if submit(member, version, now):
            checking.request_check(version)


def submit_everywhere(version: Version, at: datetime, only: UUID | None = None) -> list[Member]:
    """Submit a version in each open competition of its player that it is meant for."""
    members = version.player.memberships.filter(competition__status=CompetitionStatus.OPEN)
    entered = [
        member
        for member in members.select_related("competition__ladder").order_by("competition")
        if only in (None, member.competition_id)
        and member.competition.is_open_at(at)
        and (
            is_meant_for(member.competition, version)
            or version.submissions.filter(member=member).exists()
        )
    ]
    for member in entered:
        submit(member, version, at)
    return entered


def is_meant_for(competition: Competition, version: Version) -> bool:
    """False if its upload named another competition, or another game."""
    game = competition.ladder.game
    return version.competition_id in (None, competition.pk) and version.game in ("", game)


def submit(member: Member, version: Version, at: datetime) -> bool:
    """Make this version the member's latest choice. Returns whether it has yet to be checked."""
    ladder, status = member.competition.ladder, version.status
    # A check for another game, or with another competition's settings, says too little.
    if status == VersionStatus.READY and (
        ladder.game not in version.games_played or version.submissions.exists()
    ):
        status = VersionStatus.CHECKING
    submission, _ = member.submissions.update_or_create(
        version=version,
        defaults={"at": at},
        create_defaults={"at": at, "first_at": at, "status": status},
    )
    version.readers.add(ladder.organiser_id)
    return submission.status == VersionStatus.CHECKING


@receiver(version_chosen)
def submit_chosen_version(
    version: Version, at: datetime, only: UUID | None, **_signal: Any
) -> None:
    """Follow an owner who goes back to a version. No earlier upload can replace it."""
    members = submit_everywhere(version, at, only)
    if version.submissions.filter(status=VersionStatus.CHECKING).exists():
        checking.request_check(version)
    checking.prioritise(version.player)
    for member in members:
        request_advance(member.competition_id)
