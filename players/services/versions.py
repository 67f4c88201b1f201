"""Choosing the version that a player plays, and the signals by which competitions follow that.

Both are sent with `version`, inside the transaction that makes the change.
"""

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from players.common.refusals import Invalid
from players.common.statements import lock_rows
from players.models import Player, VersionStatus

version_chosen = Signal()
"""Its owner uploaded it or went back to it, `at` that time. The account or player is locked."""

version_checked = Signal()
"""It is ready or has failed. The player is locked."""


@transaction.atomic
def activate(player: Player, number: int) -> None:
    """Make a ready version the active one."""
    lock_rows(Player.objects.filter(pk=player.pk))
    version = player.versions.filter(number=number, status=VersionStatus.READY).first()
    if version is None:
        raise Invalid({"version": [f"{player} has no ready version {number}."]})
    player.version = number
    player.save(update_fields=["version"])
    version_chosen.send(Player, version=version, at=timezone.now())
