"""Rotations between hosted bots: played in memory, many to a task, and written once."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.services import hosting, store
from games.services.jobs import Lease
from players.services.statements import update_rows
from tournaments.models import EntryStatus, Rotation, Stage, Tournament, TournamentStatus
from tournaments.services.fixtures import matches_of
from tournaments.services.nudges import request_advance, request_batch
from tournaments.standings.outcome import Outcome


def play_batch(batch: str, lease: Lease) -> None:
    waiting = Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
    rotations = list(waiting)
    if not rotations or (tournament := rotations[0].tournament).status != TournamentStatus.RUNNING:
        return  # resuming asks for the batch again
    gone = _gone(tournament)

    played = {}
    for rotation in rotations:
        matches = matches_of(tournament, rotation, gone)
        played[rotation] = [
            store.played_out(match, *hosting.play_in_memory(match, lease.renew), timezone.now())
            for match in matches
        ]
        rotation.stage = Stage.PLAYED
        rotation.outcomes = [Outcome.of(match.history(), match.result) for match in matches]
        if not lease.has_time():
            break

    with transaction.atomic():
        # Another worker may have played some of them too, or a cancellation removed them.
        still_waiting = set(waiting.select_for_update().values_list("pk", flat=True))
        now = Tournament.objects.get(pk=tournament.pk)
        if now.status != TournamentStatus.RUNNING:
            return
        just_left = _gone(now) - gone
        valid = [r for r in played if r.pk in still_waiting and just_left.isdisjoint(r.entrants)]
        store.store_played([rows for rotation in valid for rows in played[rotation]])
        update_rows(valid, ["stage", "outcomes"])
        if len(valid) < len(rotations):
            request_batch(UUID(batch))
    request_advance(tournament.pk)


def restart_batches(tournament: Tournament) -> None:
    waiting = tournament.rotation_set.filter(stage=Stage.WAITING)
    for batch in waiting.values_list("batch", flat=True).distinct():
        if batch:
            request_batch(batch)


def _gone(tournament: Tournament) -> set[int]:
    return {n for n, entry in enumerate(tournament.field) if entry.status != EntryStatus.ACTIVE}
