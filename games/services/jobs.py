"""Asking for background work, in a way that survives lost, late and repeated messages.

A job is written in the same transaction as the change that calls for it, and stays until a worker
has done it. A message names no job: it only tells a queue's workers to look. `workers` has their
side.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from celery import current_app
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.models import Job, Priority, Queue
from players.common import redis
from players.common.statements import Slot, compiled_once, insert_row

WORK = "kortbord.work"
"""The one Celery task."""

MESSAGE_SECONDS = 5
"""How long a message is worth reading. The sweep sends new ones for as long as jobs wait."""

MAX_ATTEMPTS = 5


def request(
    task: str,
    target: object,
    queue: Queue,
    account_id: int | None,
    *,
    priority: Priority = Priority.NORMAL,
    member_id: int | None = None,
) -> None:
    """Have `task` run on `target` at least once after the current transaction commits.

    The `JOBS` setting names each task's function. The time that it takes is the account's.
    """
    identity = {"task": task, "target": str(target)}
    place = {"queue": queue, "account_id": account_id, "priority": priority, "member_id": member_id}
    while not (
        _job(task, str(target)) and Job.objects.filter(**identity).update(again=True, **place)
    ):
        try:
            with transaction.atomic():
                insert_row(Job(**identity, **place, due_at=timezone.now()))
        except IntegrityError:
            continue  # somebody else has just created it
        transaction.on_commit(partial(announce, queue), robust=True)
        return


def interrupt(task: str, targets: Iterable[object]) -> None:
    """Have any worker that is doing one of these jobs stop, and begin it again."""
    Job.objects.filter(task=task, target__in=list(map(str, targets))).update(again=True)


def cancel(task: str, targets: Iterable[object]) -> None:
    """Delete these jobs. A worker that has one stops when it next renews its lease."""
    Job.objects.filter(task=task, target__in=list(map(str, targets))).delete()


def announce(queue: str) -> None:
    """Tell one of the queue's workers to look for jobs."""
    send = partial(current_app.send_task, WORK, [queue], queue=queue, expires=MESSAGE_SECONDS)
    redis.attempt(send)


def sweep() -> None:
    """Recover the jobs whose worker died, and announce every queue in which a job waits."""
    if not Job.objects.filter(parked=False).exists():
        return
    _release_overdue()
    for queue in Job.objects.claimable().values_list("queue", flat=True).distinct():
        announce(queue)


def retry(jobs: QuerySet[Job]) -> int:
    """Have the parked and the failing ones tried again at the next sweep."""
    stuck = jobs.filter(Q(parked=True) | ~Q(error=""), claim=None)
    return stuck.update(parked=False, attempts=0, due_at=timezone.now())


@compiled_once
def _job(task: Slot, target: Slot) -> QuerySet[Job]:
    return Job.objects.filter(task=task, target=target).only("pk")


def _release_overdue() -> None:
    now = timezone.now()
    # A claim from the future was made before the system clock was set back.
    lapsed = Q(claim__isnull=False, due_at__lte=now) | Q(renewed_at__gt=now + timedelta(minutes=1))
    overdue = Job.objects.filter(lapsed, parked=False)
    for job in overdue[:1000]:
        unchanged = overdue.filter(pk=job.pk, claim=job.claim)
        if job.attempts >= MAX_ATTEMPTS:
            unchanged.update(claim=None, parked=True, error="Its worker died or hung each time.")
        else:
            unchanged.update(claim=None, renewed_at=None, due_at=now)
