"""Noting which remote players are online.

A poll only changes a set in memory, and the web process's heartbeat stores that. So no poll waits
for a write.
"""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from players.models import Player, PlayerKind
from players.services.caller import Caller

_polled: set[tuple[int, int | None]] = set()
"""Each is an account's id, and a player's id unless the key was the account's."""


def note_poll(caller: Caller) -> None:
    _polled.add((caller.signed_in().pk, caller.player.pk if caller.player else None))


def save() -> None:
    if not (callers := [_polled.pop() for _ in range(len(_polled))]):
        return
    by_own_key = Q(pk__in=[player for _, player in callers if player])
    by_account_key = Q(owner__in=[account for account, player in callers if not player])
    players = Player.objects.filter(by_own_key | by_account_key, kind=PlayerKind.REMOTE)
    with transaction.atomic():
        # The heartbeat must not wait for a lock. A player that is skipped soon polls again.
        free = players.select_for_update(no_key=True, skip_locked=True)
        Player.objects.filter(pk__in=free.values("pk")).update(polled_at=timezone.now())
