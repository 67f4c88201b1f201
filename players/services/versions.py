"""Going back to an earlier version of a player."""

from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from players.common.refusals import Invalid
from players.common.statements import lock_rows
from players.models import Player, VersionStatus

version_chosen = Signal()
"""Sent inside `activate`, with the player locked, since this app cannot call competitions."""


@transaction.atomic
def activate(player: Player, number: int, competition_id: UUID | None = None) -> None:
    """Make a ready version the active one. With `competition_id`, no other competition follows."""
    lock_rows(Player.objects.filter(pk=player.pk))
    version = player.versions.filter(number=number, status=VersionStatus.READY).first()
    if version is None:
        raise Invalid({"version": [f"{player} has no ready version {number}."]})
    player.version, player.version_chosen_at = number, timezone.now()
    player.save(update_fields=["version", "version_chosen_at"])
    version_chosen.send(Player, version=version, at=player.version_chosen_at, only=competition_id)
