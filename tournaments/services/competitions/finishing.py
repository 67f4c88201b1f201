"""Ending a final early: at its time limit, or when its organiser says so.

Both shorten the final's plan to the rounds that are complete. It then ends as any tournament does,
and its export verifies like that of a final that was planned to be this short.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Min, QuerySet
from django.utils import timezone

from games.models import Job, Queue, WorkerTime
from games.services import store
from players.common.statements import lock_rows
from players.models import Account
from tournaments.models import (
    AuditAction,
    Competition,
    Rotation,
    Stage,
    Tournament,
    TournamentStatus,
)
from tournaments.refusals import WrongStatus
from tournaments.services import access, batches, results, statuses
from tournaments.services.competitions.access import check_manager, get_competition, locked
from tournaments.services.queueing import PLAY_BATCH, request_advance
from tournaments.standings.totals import EntrantTotals, add_rotations

LONGEST_TICK = timedelta(seconds=4)
"""The most that one sweep adds to a final's time. A longer gap means that the server was down."""
MATCHES_A_DELETE = 500


def finish(by: Account, competition_id: UUID) -> Competition:
    """End the final and its evaluations now. One with no complete round ends after its first."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        if not (unfinished := lock_rows(competition.tournaments.filter(ended_at=None))):
            state = competition.status if competition.is_over else "not in its final yet"
            raise WrongStatus(f"The competition is {state}.")
        competition.ladder.log.create(actor=by, action=AuditAction.FINISH)
        for pk in unfinished:
            _shorten(access.get_tournament(pk))
    return get_competition(competition_id)


def sweep() -> None:
    """Add to the time of each running final that has a limit, and end those that reach it."""
    timed = Tournament.objects.filter(status=TournamentStatus.RUNNING, minutes__isnull=False)
    for pk in timed.values_list("pk", flat=True):
        with access.locked(pk) as final:
            if final.status != TournamentStatus.RUNNING or final.rotations == 1:
                continue  # It has stopped since, or has only the round that is always played.
            _add_time(final, timezone.now())
            # The next sweep could come after the limit.
            if (left := final.time_left) is not None and left <= LONGEST_TICK:
                logged_in = final.competition.ladder if final.is_final else final
                logged_in.log.create(actor=None, action=AuditAction.FINISH)
                _shorten(final)


def _add_time(final: Tournament, now: datetime) -> None:
    since = final.timed_at or final.created_at
    if _workers_have_run(since, now) and not _is_stalled(final):
        final.seconds_played += min(max(now - since, timedelta()), LONGEST_TICK).total_seconds()
    final.timed_at = now
    final.save(update_fields=["seconds_played", "timed_at"])


def _workers_have_run(since: datetime, now: datetime) -> bool:
    running = Job.objects.filter(queue=Queue.BULK, claim__isnull=False, due_at__gt=now)
    return running.exists() or WorkerTime.objects.filter(queue=Queue.BULK, at__gt=since).exists()


def _is_stalled(final: Tournament) -> bool:
    """Whether no worker can play the next rotation, without which no round can be completed."""
    waiting = final.rotation_set.filter(stage=Stage.WAITING).order_by("pk")
    batch = waiting.values_list("batch", flat=True).first()
    return Job.objects.filter(task=PLAY_BATCH, target=str(batch)).stalled().exists()


def _shorten(final: Tournament) -> None:
    """Cut a locked final down to its complete rounds, but to no fewer than one."""
    batches.interrupt_batches(final)
    results.collect(final)
    _close_if_played(final)
    draws = final.state.draws
    if leg := draws.open_leg:
        if final.state.format.has_rounds:
            final.rounds = max(1, draws.closed)
            _discard(final, final.rotation_set.filter(round__gte=final.rounds))
            del draws.legs[final.rounds :]
        else:  # A round is one rotation at every table.
            tables = final.state.format.table_count(leg)
            waiting = final.rotation_set.filter(stage=Stage.WAITING)
            first = waiting.aggregate(n=Min("number", default=final.scheduled_rotations // tables))
            final.rotations = max(1, first["n"])
            _discard(final, final.rotation_set.filter(number__gte=final.rotations))
            final.scheduled_rotations = min(final.scheduled_rotations, final.rotations * tables)
            draws.legs[-1] = replace(leg, rotations=final.rotations)
        _close_if_played(final)
    results.store_state(final)
    final.save()
    if draws.open_leg or final.dropping:
        request_advance(final.pk)
    else:
        statuses.finish(final, timezone.now())


def _close_if_played(final: Tournament) -> None:
    if results.leg_is_played(final):
        results.close_leg(final)


def _discard(final: Tournament, rotations: QuerySet[Rotation]) -> None:
    """Delete these rotations and their matches, and take their results out of the standings."""
    totals: defaultdict[int, EntrantTotals] = defaultdict(EntrantTotals)
    match_ids: list[UUID] = []
    for rotation in results.in_order(rotations.exclude(stage=Stage.WAITING)):
        match_ids += rotation.match_ids()
        if rotation.stage == Stage.COUNTED:
            add_rotations(totals, [rotation.result()])
    final.state.subtract(totals)
    final.finished_matches -= len(match_ids)
    for first in range(0, len(match_ids), MATCHES_A_DELETE):
        store.delete_ended(match_ids[first : first + MATCHES_A_DELETE])
    rotations.delete()
