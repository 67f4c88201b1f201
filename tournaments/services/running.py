"""A running tournament's next step. It may be taken at any time, any number of times."""

import uuid
from collections import Counter
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.utils import timezone

from games.models import MatchStatus, Seat
from games.services import store
from games.services.jobs import Lease
from players.models import Player
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services import results
from tournaments.services.fixtures import matches_of
from tournaments.services.nudges import request_advance, request_batch
from tournaments.services.organising import locked

# How far ahead of play the schedule is written down: enough to keep many workers and remote
# players busy, and little enough that a large tournament does not flood the queue.
ROTATIONS_AHEAD = 1600
BATCHES_AHEAD = 16
LIVE_MATCHES_A_STEP = 50


def advance(tournament_id: str, lease: Lease) -> None:
    with locked(UUID(tournament_id)) as tournament:
        if tournament.status != TournamentStatus.RUNNING:
            return
        now = timezone.now()
        results.collect(tournament)
        _extend_schedule(tournament)
        _start_live_matches(tournament, now)
        if tournament.finished_matches == tournament.total_matches:
            tournament.status, tournament.ended_at = TournamentStatus.FINISHED, now
        tournament.save()


def _extend_schedule(tournament: Tournament) -> None:
    room = ROTATIONS_AHEAD - tournament.rotation_set.filter(stage=Stage.WAITING).count()
    if room < ROTATIONS_AHEAD // 2:
        return
    players = [entry.player for entry in tournament.field]
    meetings = tournament.schedule(len(players)).meetings(tournament.scheduled_rotations)
    rotations, hosted = [], []
    for meeting in islice(meetings, room):
        table = [players[position] for position in meeting.entrants]
        rotation = Rotation(
            tournament=tournament,
            round=meeting.round,
            table=meeting.table,
            number=meeting.rotation,
            player_ids=[player.pk for player in table],
        )
        rotations.append(rotation)
        if all(player.is_hosted for player in table):
            hosted.append(rotation)
    batches = [uuid.uuid4() for _ in hosted[:BATCHES_AHEAD]]
    for position, rotation in enumerate(hosted):
        rotation.batch = batches[position * len(batches) // len(hosted)]
    Rotation.objects.bulk_create(rotations)
    for batch in batches:
        request_batch(batch)
    tournament.scheduled_rotations += len(rotations)


def _start_live_matches(tournament: Tournament, now: datetime) -> None:
    players = {entry.player_id: entry.player for entry in tournament.field}
    room = _room_for_matches([pk for pk, player in players.items() if not player.is_hosted])
    if not any(spare > 0 for spare in room.values()):
        return
    unstarted = tournament.rotation_set.filter(
        stage__in=[Stage.WAITING, Stage.PLAYING], batch=None, started__lt=tournament.seats
    )
    started = 0
    for rotation in unstarted.order_by("pk"):
        remote = room.keys() & rotation.player_ids
        spare = min(room[player_id] for player_id in remote)
        if spare <= 0:
            continue
        for match in matches_of(tournament, rotation, players)[rotation.started :][:spare]:
            store.open_match(match, now)
            room.subtract(remote)
            rotation.started += 1
            started += 1
        rotation.stage = Stage.PLAYING
        rotation.save(update_fields=["stage", "started"])
        if started >= LIVE_MATCHES_A_STEP:
            request_advance(tournament.pk)  # commit, as these matches' clocks are running
            return


def _room_for_matches(remote_ids: list[int]) -> Counter[int]:
    """How many more matches each player can take. The locks keep other tournaments waiting."""
    remote = Player.objects.filter(pk__in=remote_ids).order_by("pk").select_for_update(no_key=True)
    room = Counter(dict(remote.values_list("pk", "max_matches")))
    busy = Seat.objects.filter(
        player__in=remote_ids, match__status=MatchStatus.RUNNING, match__tournament_id__isnull=False
    )
    room.subtract(busy.values_list("player", flat=True))
    return room
