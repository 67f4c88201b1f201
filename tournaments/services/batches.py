"""The job that plays a batch: rotations between hosted bots, many to a commit."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from games.models import Job, Queue
from games.services import jobs, leases, store
from games.services.leases import Lease, Watch
from players.common.statements import lock_rows, update_rows
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services.hosted import HostedRotation
from tournaments.services.queueing import (
    PLAY_BATCH,
    request_advance,
    request_batch,
    request_competition_step,
    waiting_batches,
)


def play_batch(batch: str, lease: Lease) -> None:
    """Play for about one slice of time, store what was played, and queue the rest again."""
    rotations = list(_waiting(batch))
    if not rotations or (tournament := rotations[0].tournament).status != TournamentStatus.RUNNING:
        return  # resuming asks for the batch again
    gone, played = tournament.gone, []
    for row in rotations:
        played.append(rotation := HostedRotation(tournament, row, gone))
        rotation.play(_keep_going(tournament, lease), lease)
        if not rotation.is_over or not lease.has_time() or lease.is_interrupted():
            break
    if _store(tournament.pk, batch, played) and not tournament.is_ladder:
        request_advance(tournament.pk)


def interrupt_batches(tournament: Tournament) -> None:
    """Stop the workers within a move, and let them store nothing until this transaction ends."""
    lock_rows(tournament.rotation_set.filter(stage=Stage.WAITING))
    jobs.interrupt(PLAY_BATCH, waiting_batches(tournament))


def restart_batches(tournament: Tournament) -> None:
    for batch in waiting_batches(tournament):
        request_batch(tournament, batch)


def _keep_going(tournament: Tournament, lease: Lease) -> Callable[[], bool]:
    """Whether a rotation that begins now may make another move.

    It gives way only when it has had a whole slice to itself and other work waits. So most
    rotations are played whole, by one process of each bot.
    """
    must_give_way = Watch(lambda: _others_wait(tournament), after=leases.SLICE_SECONDS)
    return lambda: not (lease.is_interrupted() or must_give_way())


def _others_wait(tournament: Tournament) -> bool:
    waiting = Job.objects.filter(queue=Queue.BULK).claimable()
    if tournament.is_ladder:  # Its batches take turns, so that no slow bot holds up the rest.
        return waiting.exists()
    own = [str(target) for target in (tournament.pk, *waiting_batches(tournament))]
    return waiting.exclude(target__in=own).exists()


@transaction.atomic
def _store(tournament_id: UUID, batch: str, played: Sequence[HostedRotation]) -> bool:
    """Store the rotations that are over, and the progress of the others. False if none is over."""
    # Another worker may have played some of them too, or a cancellation removed them.
    waiting = set(_waiting(batch).select_for_update().values_list("pk", flat=True))
    tournament = Tournament.with_ladders.get(pk=tournament_id)
    gone, is_running = tournament.gone, tournament.status == TournamentStatus.RUNNING
    valid = [
        rotation
        for rotation in played
        if rotation.row.pk in waiting and rotation.missing == rotation.row.missing(gone)
    ]
    finished = [rotation for rotation in valid if is_running and rotation.is_over]
    for rotation in valid:
        if is_running and rotation.is_over:
            rotation.note_outcomes()
        else:
            rotation.note_progress()
    store.insert_finished(
        [each for r in finished for each in zip(r.matches, r.faults, strict=True)]
    )
    update_rows([r.row for r in valid], ["stage", "outcomes", "milliseconds", "progress"])
    if is_running and len(finished) < len(waiting):
        request_batch(tournament, UUID(batch))
    if tournament.is_ladder:  # No sweep looks at a ladder, so this must commit with the results.
        request_competition_step(tournament)
    return bool(finished)


def _waiting(batch: str) -> QuerySet[Rotation]:
    return Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
