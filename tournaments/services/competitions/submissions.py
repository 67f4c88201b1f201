"""Which versions are entered in a competition: those that a team chooses before its deadline.

That is settled in the upload's own transaction, so it does not matter when a worker next looks.
Each function needs the player to be locked.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from games.services import uploads
from games.services.uploads import ValidatedUpload
from players.models import Account, Player, Version, VersionStatus
from players.services.versions import version_chosen
from tournaments.models import Competition, Team
from tournaments.services.competitions import baselines, checking
from tournaments.services.queueing import request_advance


def add_upload(
    team: Team, author: Account, file: ValidatedUpload, note: str, at: datetime | None = None
) -> Version:
    """Store a version of the team's player for its competition only, and have it checked."""
    assert team.player
    only_here = {"game": team.competition.ladder.game, "competition_id": team.competition_id}
    version = uploads.store(author, team.player, file, note=note, **only_here)
    submit(team, version, at or version.created_at)
    checking.request_check(version)
    return version


def submit_present_versions(team: Team, player: Player) -> None:
    """Submit a newly entered player's active version, and any that may yet take its place."""
    for_it = Q(competition_id=None) | Q(competition_id=team.competition_id)
    own = player.versions.filter(for_it, is_erased=False)
    unchecked = [
        each for each in own.filter(status=VersionStatus.CHECKING) if not each.is_overruled
    ]
    present = [*own.filter(number=player.version or 0), *unchecked] or own.order_by("-number")[:1]
    now = timezone.now()
    for version in present:
        if submit(team, version, now):
            checking.request_check(version)


def submit_everywhere(version: Version, at: datetime, only: UUID | None = None) -> list[Team]:
    """Submit a version in each open competition of its player that it is meant for.

    An extension gets it only if no other competition does, as it would replace a result there.
    """
    teams = version.player.teams.select_related("competition__ladder").order_by("competition")
    taking_it = [
        team
        for team in teams
        if only in (None, team.competition_id)
        and team.is_open_at(at)
        and (
            is_meant_for(team.competition, version)
            or version.submissions.filter(team=team).exists()
        )
    ]
    entered = [team for team in taking_it if team.competition.is_open_at(at)] or taking_it
    for team in entered:
        submit(team, version, at)
    return entered


def is_meant_for(competition: Competition, version: Version) -> bool:
    """False if its upload named another competition, or another game."""
    game = competition.ladder.game
    return version.competition_id in (None, competition.pk) and version.game in ("", game)


def submit(team: Team, version: Version, at: datetime) -> bool:
    """Make this version the team's latest choice. Returns whether it has yet to be checked."""
    ladder, status, deadline = team.competition.ladder, version.status, team.competition.closes_at
    # A check for another game, or with another competition's settings, says too little.
    if status == VersionStatus.READY and (
        ladder.game not in version.games_played or version.submissions.exists()
    ):
        status = VersionStatus.CHECKING
    times = {"at": at} if deadline and at >= deadline else {"at": at, "in_time_at": at}
    submission, _ = team.submissions.update_or_create(
        version=version,
        defaults=times,
        create_defaults=times | {"first_at": at, "status": status},
    )
    version.readers.add(ladder.organiser_id)
    return submission.status == VersionStatus.CHECKING


@receiver(version_chosen)
def submit_chosen_version(
    version: Version, at: datetime, only: UUID | None, **_signal: Any
) -> None:
    """Follow an owner who goes back to a version. No earlier upload can replace it."""
    teams = submit_everywhere(version, at, only)
    if version.submissions.filter(status=VersionStatus.CHECKING).exists():
        checking.request_check(version)
    checking.prioritise(version.player)
    for team in teams:
        request_advance(team.competition_id)
    baselines.follow(version.player)
