"""Rotations between hosted bots: played in memory, many to a task, and written once."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.services import hosting, store
from games.services.jobs import Lease
from tournaments.models import Rotation, Stage
from tournaments.services.fixtures import matches_of
from tournaments.services.nudges import request_advance, request_batch


def play_batch(batch: str, lease: Lease) -> None:
    waiting = Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
    rotations = list(waiting)
    if not rotations:
        return
    tournament = rotations[0].tournament
    players = {entry.player_id: entry.player for entry in tournament.field}

    played = {}
    for rotation in rotations:
        played[rotation.pk] = [
            store.Played(match, *hosting.play_in_memory(match, lease.renew))
            for match in matches_of(tournament, rotation, players)
        ]
        if not lease.has_time():
            break

    with transaction.atomic():
        # Another worker may have played some of them too, or a cancellation removed them.
        still_waiting = list(waiting.filter(pk__in=played).select_for_update())
        store.store_played([p for r in still_waiting for p in played[r.pk]], timezone.now())
        for rotation in still_waiting:
            rotation.stage = Stage.PLAYED
            rotation.places = [each.match.result["places"] for each in played[rotation.pk]]
            rotation.save(update_fields=["stage", "places"])
        if len(played) < len(rotations):
            request_batch(UUID(batch))
    request_advance(tournament.pk)
