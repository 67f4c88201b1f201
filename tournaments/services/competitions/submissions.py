"""Which versions are entered: those that a member's player is given before the deadline.

That is settled in the upload's own transaction, so it does not matter when a worker next looks.
"""

from datetime import datetime
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from players.models import Player, Version, VersionStatus
from players.services.versions import version_checked, version_chosen
from tournaments.models import Competition, CompetitionStatus, Member
from tournaments.services.queueing import request_advance


def submit_present_versions(member: Member, player: Player) -> None:
    """Submit a newly entered player's active version, and any whose check is under way."""
    present = Q(number=player.version or 0) | Q(status=VersionStatus.CHECKING)
    versions = player.versions.filter(present) or player.versions.order_by("-number")[:1]
    now = timezone.now()
    for version in versions:
        _submit(member, version, now)


@receiver(version_chosen)
def submit_chosen_version(version: Version, at: datetime, **_signal: Any) -> None:
    members = version.player.memberships.filter(competition__status=CompetitionStatus.OPEN)
    for member in members.select_related("competition__ladder").order_by("competition"):
        competition = member.competition
        is_new = version.status == VersionStatus.CHECKING
        if not competition.is_open_at(at) or (
            is_new and version.game not in ("", competition.ladder.game)
        ):
            continue
        _submit(member, version, at)
        if is_new:
            _have_checked_for(competition, version)
        else:
            # A later upload takes over when its check ends, as it does for the player.
            member.submissions.filter(status=VersionStatus.CHECKING).update(at=at)
            request_advance(competition.pk)


@receiver(version_checked)
def note_check(version: Version, **_signal: Any) -> None:
    submissions = version.submissions.select_related("member__competition__ladder")
    for submission in submissions.order_by("member__competition"):
        competition = submission.member.competition
        submission.status = _status_in(competition, version)
        submission.save(update_fields=["status"])
        request_advance(competition.pk)


def _submit(member: Member, version: Version, at: datetime) -> None:
    fields = {"at": at, "status": _status_in(member.competition, version)}
    member.submissions.update_or_create(
        version=version, defaults=fields, create_defaults=fields | {"first_at": at}
    )
    version.readers.add(member.competition.ladder.organiser_id)


def _status_in(competition: Competition, version: Version) -> str:
    if (
        version.status == VersionStatus.READY
        and competition.ladder.game not in version.games_played
    ):
        return VersionStatus.FAILED
    return version.status


def _have_checked_for(competition: Competition, version: Version) -> None:
    """Have the check played as the competition is, so that it finds what would fail there."""
    version.setups[competition.ladder.game] = {
        "seats": competition.ladder.seats,
        "options": competition.ladder.options,
        "seconds": competition.ladder.bot_seconds,
    }
    version.save(update_fields=["setups"])
