"""Writing down the open leg's next rotations, and sharing the hosted ones out in batches."""

import uuid
from collections.abc import Sequence
from itertools import islice
from math import ceil
from uuid import UUID

from players.common.statements import insert_rows
from tournaments.formats.schedule import Leg
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services.queueing import request_batch

# How far ahead of play the schedule is written down: enough to keep many workers and remote
# players busy, and little enough that a large tournament does not flood the queue.
ROTATIONS_AHEAD = 1600
BATCHES_AHEAD = 16
# With a time limit, what has been played beyond the last complete round is thrown away. So play
# keeps close to the order of the schedule: a small share of what is done, in small batches.
TIMED_SHARE_AHEAD = 0.05
TIMED_BATCHES_AHEAD = 32


def extend_schedule(tournament: Tournament, leg: Leg) -> None:
    """Top up a locked tournament's rotations, if half of those written have been played."""
    ahead = tournament.rotation_set.filter(stage__in=[Stage.WAITING, Stage.PLAYING]).count()
    most, most_batches = ROTATIONS_AHEAD, BATCHES_AHEAD
    if tournament.minutes:
        share = int(TIMED_SHARE_AHEAD * tournament.scheduled_rotations)
        most, most_batches = min(most, max(share, TIMED_BATCHES_AHEAD)), TIMED_BATCHES_AHEAD
    if ahead > most // 2:
        return
    schedule = tournament.state.format.schedule(leg, tournament.scheduled_rotations)
    rotations = [
        Rotation(
            tournament=tournament,
            leg=tournament.state.draws.closed,
            round=scheduled.round,
            table=scheduled.table,
            number=scheduled.number,
            entrants=scheduled.entrants,
        )
        for scheduled in islice(schedule, most - ahead)
    ]
    is_hosted = [player.is_hosted for player in tournament.players]
    hosted = [each for each in rotations if all(is_hosted[entrant] for entrant in each.entrants)]
    batches = _share_out(hosted, _batch_count(most_batches, adding=len(rotations), waiting=ahead))
    insert_rows(rotations)
    for batch in batches:
        request_batch(tournament, batch)
    tournament.scheduled_rotations += len(rotations)


def _batch_count(most: int, *, adding: int, waiting: int) -> int:
    """How many batches new rotations get: their share of `most`, rounded up."""
    return ceil(most * adding / (adding + waiting)) if adding else 0


def _share_out(rotations: Sequence[Rotation], most_batches: int) -> list[UUID]:
    """Put the rotations, in order, in batches of equal size. Returns the batches' ids."""
    batches = [uuid.uuid4() for _ in range(min(most_batches, len(rotations)))]
    for position, rotation in enumerate(rotations):
        rotation.batch = batches[position * len(batches) // len(rotations)]
    return batches
