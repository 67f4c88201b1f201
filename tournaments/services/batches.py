"""Rotations between hosted bots: played in memory, many to a task, and written once."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.bots.bot import Timed
from games.services import bots, hosting, store
from games.services.jobs import Lease
from players.common.statements import update_rows
from tournaments.models import EntryStatus, Rotation, Stage, Tournament, TournamentStatus
from tournaments.services.dealing import new_matches
from tournaments.services.queueing import request_advance, request_batch
from tournaments.standings.outcome import Outcome


def play_batch(batch: str, lease: Lease) -> None:
    waiting = Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
    rotations = list(waiting)
    if not rotations or (tournament := rotations[0].tournament).status != TournamentStatus.RUNNING:
        return  # resuming asks for the batch again
    gone = _gone(tournament)

    played = {}
    for rotation in rotations:
        played[rotation] = _play(tournament, rotation, gone, lease)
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
        update_rows(valid, ["stage", "outcomes", "milliseconds"])
        if len(valid) < len(rotations):
            request_batch(UUID(batch))
    request_advance(tournament.pk)


def restart_batches(tournament: Tournament) -> None:
    waiting = tournament.rotation_set.filter(stage=Stage.WAITING)
    for batch in waiting.values_list("batch", flat=True).distinct():
        if batch:
            request_batch(batch)


def _play(
    tournament: Tournament, rotation: Rotation, gone: set[int], lease: Lease
) -> list[store.Played]:
    """Fills in the rotation too. Nothing is stored."""
    matches = new_matches(tournament, rotation, gone)
    players = (tournament.players[entrant] for entrant in rotation.entrants)
    timed = {player: Timed(bots.bot_of(player)) for player in players}
    played = [
        store.played_out(
            match, *hosting.play_in_memory(match, timed.__getitem__, lease.renew), timezone.now()
        )
        for match in matches
    ]
    rotation.stage = Stage.PLAYED
    rotation.outcomes = [Outcome.of(match.history(), match.result) for match in matches]
    rotation.milliseconds = [round(1000 * bot.seconds, 1) for bot in timed.values()]
    return played


def _gone(tournament: Tournament) -> set[int]:
    return {
        n
        for n, entry in enumerate(tournament.ordered_entries)
        if entry.status != EntryStatus.ACTIVE
    }
