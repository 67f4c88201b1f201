"""The job that removes the rows of what was deleted or erased, and then frees their space.

It works in short transactions with pauses between them, so that no move waits long for it.
"""

import time
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from games.models import Job, Queue, Seat
from games.services import jobs, store
from games.services.leases import Lease
from players.common.compaction import compact
from players.common.statements import lock_rows
from players.models import Player, Source, Version
from tournaments.models import AuditEntry, Tournament

PURGE = "tournaments.purge"
MATCHES_AT_ONCE, ROWS_AT_ONCE = 100, 2000


def request(account_id: int | None) -> None:
    """There is one job for everything. It uses the share of the account that asked last."""
    jobs.request(PURGE, "all", Queue.BULK, account_id)


def purge(_target: str, lease: Lease) -> None:
    """The job."""
    if not purge_while(lease.has_time):
        request(Job.objects.filter(task=PURGE).values_list("account", flat=True).first())


def purge_while(has_time: Callable[[], bool]) -> bool:
    """Returns whether nothing is left to do."""
    for step in (_delete_a_source, _delete_some_of_a_tournament, _delete_a_player, compact):
        while True:
            began = time.monotonic()
            if not step():
                break
            time.sleep(time.monotonic() - began)  # SQLite's writers get no turn without a pause
            if not has_time():
                return False
    return True


def _delete_a_source() -> bool:
    return _delete_some(Source.objects.filter(version__is_erased=True), 1)


def _delete_some_of_a_tournament() -> bool:
    if not (tournament := Tournament.with_deleted.filter(deleted=True).first()):
        return False
    if matches := list(tournament.matches.values_list("pk", flat=True)[:MATCHES_AT_ONCE]):
        store.delete_ended(matches)
    elif not (
        _delete_some(tournament.rotation_set.all(), ROWS_AT_ONCE)
        or _delete_some(tournament.pair_results.all(), ROWS_AT_ONCE)
    ):
        tournament.delete()
    return True


@transaction.atomic
def _delete_a_player() -> bool:
    """Delete one that has only erased versions and appears nowhere, as its name is personal."""
    versions = Version.objects.filter(player=OuterRef("pk"))
    emptied = Player.objects.filter(
        pk__in=Version.objects.filter(is_erased=True).values("player")
    ).exclude(Exists(versions.filter(is_erased=False)))
    unused = emptied.filter(
        ~Exists(Seat.objects.filter(player=OuterRef("pk"))),
        ~Exists(AuditEntry.objects.filter(player=OuterRef("pk"))),
        entries=None,
        teams=None,
        baseline_in=None,
    )
    if not (player := unused.first()):
        return False
    lock_rows(Player.objects.filter(pk=player.pk))
    if unused.contains(player):
        player.versions.all().delete()
        player.delete()
    return True


def _delete_some(rows: QuerySet[Any], most: int) -> bool:
    ids = list(rows.values_list("pk", flat=True)[:most])
    return bool(ids and rows.model.objects.filter(pk__in=ids).delete())
