"""The job that plays a batch: rotations between hosted bots, many to a commit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from games.bots.autoplay import BotMatch
from games.bots.interleaving import play_all
from games.bots.process.sandbox.limits import SandboxFault
from games.models import Job, Priority, Queue
from games.services import jobs, leases, store
from games.services.hosting import BotHost
from games.services.leases import Lease, PolledFlag
from players.common.statements import lock_rows, update_rows
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services.hosted import HostedRotation
from tournaments.services.queueing import (
    PLAY_BATCH,
    jobs_of,
    request_advance,
    request_batch,
    waiting_batches,
)


class BatchRun:
    """One run of the job, which plays as many of the batch's rotations as it has time for."""

    def __init__(
        self, tournament: Tournament, rows: list[Rotation], lease: Lease, member_id: int | None
    ) -> None:
        self._tournament, self._gone, self._lease = tournament, tournament.gone, lease
        self._waiting, self._member_id = rows, member_id
        self._begun: list[HostedRotation] = []

    def play(self) -> None:
        while self._waiting and (not self._begun or self._may_begin_another()):
            with BotHost(self._lease, self._tournament.bot_seconds) as host:
                for _match in play_all(self._matches_at_next_table(host), self._keep_going):
                    pass

    def suspend(self) -> list[HostedRotation]:
        """The rotations that it has begun, with their play so far added up."""
        for rotation in self._begun:
            rotation.suspend()
        return self._begun

    def _matches_at_next_table(self, host: BotHost) -> Iterator[BotMatch]:
        """Those of the next rotation. While the bots interleave, the table's later ones join in."""
        table = set(self._waiting[0].entrants)
        taken: list[BotMatch] = []
        for row in [row for row in self._waiting if set(row.entrants) == table]:
            are_in_flight = any(match.goes_on for match in reversed(taken))
            if taken and not (are_in_flight and self._may_begin_another()):
                return
            taken += (matches := self._begin(row).seat(host))
            yield from matches

    def _begin(self, row: Rotation) -> HostedRotation:
        self._waiting.remove(row)
        self._begun.append(HostedRotation(self._tournament, row, self._gone))
        # A rotation gives way only when it has had a whole slice and other work waits. So most
        # are played whole, by one process of each bot.
        others_wait = partial(_others_wait, self._tournament, self._member_id)
        self._must_give_way = PolledFlag(others_wait, after=leases.SLICE_SECONDS)
        return self._begun[-1]

    def _may_begin_another(self) -> bool:
        return self._lease.has_time() and self._keep_going()

    def _keep_going(self) -> bool:
        return not (self._lease.is_interrupted() or self._must_give_way())


def play_batch(batch: str, lease: Lease) -> None:
    """Play for about one slice of time, store what was played, and queue the rest again."""
    rotations = list(_waiting(batch))
    if not rotations or (tournament := rotations[0].tournament).status != TournamentStatus.RUNNING:
        return  # resuming asks for the batch again
    job = Job.objects.filter(task=PLAY_BATCH, target=batch)
    member_id, priority = job.values_list("member", "priority").first() or (None, Priority.NORMAL)
    request_again = partial(request_batch, tournament, UUID(batch), member_id, Priority(priority))
    run = BatchRun(tournament, rotations, lease, member_id)
    try:
        run.play()
    except SandboxFault:  # The job is tried again soon, and should not play the same matches again.
        _store(tournament.pk, batch, run.suspend(), request_again)
        raise
    _store(tournament.pk, batch, run.suspend(), request_again)


def interrupt_batches(tournament: Tournament) -> None:
    """Stop the workers within a move, and let them store nothing until this transaction ends."""
    lock_rows(tournament.rotation_set.filter(stage=Stage.WAITING))
    jobs.interrupt(PLAY_BATCH, waiting_batches(tournament))


def restart_batches(tournament: Tournament) -> None:
    for batch in waiting_batches(tournament):
        request_batch(tournament, batch)
    jobs.retry(jobs_of(tournament))


def _others_wait(tournament: Tournament, member_id: int | None) -> bool:
    """Whether a job waits that is for another tournament, or for another member of this ladder."""
    own = jobs_of(tournament).filter(member=member_id)
    others = Job.objects.filter(queue=Queue.BULK).claimable().exclude(pk__in=own.values("pk"))
    # The account's jobs of low priority would not get the worker anyway.
    return others.exclude(account=tournament.organiser_id, priority=Priority.LOW).exists()


@transaction.atomic
def _store(
    tournament_id: UUID,
    batch: str,
    played: Sequence[HostedRotation],
    request_again: Callable[[], None],
) -> None:
    """Store the rotations that are over, and the progress of the others."""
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
        request_again()
    request_advance(tournament_id)


def _waiting(batch: str) -> QuerySet[Rotation]:
    return Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
