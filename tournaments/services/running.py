"""A running tournament's next step. It may be taken at any time, any number of times."""

import logging
import uuid
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from math import ceil
from uuid import UUID

from django.utils import timezone

from games.services.jobs import Lease
from players.common.statements import insert_rows
from tournaments.formats.schedule import Leg
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services import attendance, live, ratings, results
from tournaments.services.access import locked
from tournaments.services.queueing import request_batch

# How far ahead of play the schedule is written down: enough to keep many workers and remote
# players busy, and little enough that a large tournament does not flood the queue.
ROTATIONS_AHEAD = 1600
BATCHES_AHEAD = 16

logger = logging.getLogger(__name__)


def advance(tournament_id: str, lease: Lease) -> None:
    with locked(UUID(tournament_id)) as tournament:
        if tournament.is_over or tournament.status == TournamentStatus.OPEN:
            return
        results.collect(tournament)
        if tournament.status == TournamentStatus.RUNNING:
            _play_on(tournament, timezone.now())
        tournament.save()
    if tournament.is_over:
        logger.info("Tournament %s is %s", tournament.pk, tournament.status)


def _play_on(tournament: Tournament, now: datetime) -> None:
    if leg := tournament.contest.course.open_leg:
        _extend_schedule(tournament, leg)
        live.start_matches(tournament)
        return
    tournament.status, tournament.ended_at = TournamentStatus.FINISHED, now
    attendance.forget(tournament)
    if tournament.rated:
        tournament.save()
        ratings.rate(tournament)


def _extend_schedule(tournament: Tournament, leg: Leg) -> None:
    ahead = tournament.rotation_set.filter(stage__in=[Stage.WAITING, Stage.PLAYING]).count()
    if ahead > ROTATIONS_AHEAD // 2:
        return
    schedule = tournament.contest.format.schedule(leg, tournament.scheduled_rotations)
    rotations = [
        Rotation(
            tournament=tournament,
            leg=tournament.contest.course.closed,
            round=scheduled.round,
            table=scheduled.table,
            number=scheduled.number,
            entrants=scheduled.entrants,
        )
        for scheduled in islice(schedule, ROTATIONS_AHEAD - ahead)
    ]
    is_hosted = [player.is_hosted for player in tournament.players]
    hosted = [each for each in rotations if all(is_hosted[entrant] for entrant in each.entrants)]
    batches = _share_out(hosted, _batch_count(adding=len(rotations), waiting=ahead))
    insert_rows(rotations)
    for batch in batches:
        request_batch(batch)
    tournament.scheduled_rotations += len(rotations)


def _batch_count(*, adding: int, waiting: int) -> int:
    """How many batches new rotations get: their share of `BATCHES_AHEAD`, rounded up."""
    return ceil(BATCHES_AHEAD * adding / (adding + waiting)) if adding else 0


def _share_out(rotations: Sequence[Rotation], most_batches: int) -> list[UUID]:
    """Put the rotations, in order, in batches of equal size. Returns the batches' ids."""
    batches = [uuid.uuid4() for _ in range(min(most_batches, len(rotations)))]
    for position, rotation in enumerate(rotations):
        rotation.batch = batches[position * len(batches) // len(rotations)]
    return batches
