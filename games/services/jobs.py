"""Background work that survives lost, late and repeated messages.

A job is written in the same transaction as the change that calls for it, and stays until a worker
has done it. Its message and a worker's claim each last one lease; after that the sweep sends a
new message. So no work is lost, and at most one live copy of it is queued.
"""

import logging
import time
import traceback
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import Job, Queue
from players.common import redis
from players.common.redaction import redact

MAX_ATTEMPTS = 5
SLICE_SECONDS = 1.0

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The job was given to another worker."""


class Lease:
    """A worker's hold on a job."""

    def __init__(self, held: QuerySet[Job]) -> None:
        self._held = held
        self._started = self._renewed = time.monotonic()

    def has_time(self) -> bool:
        """False once the job should store its progress and let others have the worker."""
        return time.monotonic() - self._started < SLICE_SECONDS

    def renew(self) -> None:
        """Extend the hold, or raise `LeaseLost`. It is cheap enough to call after every move."""
        if time.monotonic() - self._renewed > settings.LEASE_SECONDS / 4:
            self._renewed = time.monotonic()
            if not self._held.update(due_at=_lease_end()):
                raise LeaseLost


def request(task: str, target: object, queue: Queue) -> None:
    """Have `task` run on `target` at least once after the current transaction commits."""
    identity = {"task": task, "target": str(target)}
    while not Job.objects.filter(**identity).update(again=True):
        try:
            with transaction.atomic():
                _send_message(Job.objects.create(**identity, queue=queue, due_at=_lease_end()))
        except IntegrityError:
            continue  # somebody else has just created it
        return


def run(job_id: int, work: Callable[[str, Lease], object]) -> None:
    """Do the job, unless it is done or another worker has it."""
    claim = uuid.uuid4()
    free = Job.objects.filter(pk=job_id, claim=None, parked=False)
    free.update(claim=claim, again=False, attempts=F("attempts") + 1, due_at=_lease_end())
    held = Job.objects.filter(pk=job_id, claim=claim)
    job = held.first()
    if job is None:
        return
    try:
        work(job.target, Lease(held))
    except LeaseLost:
        logger.warning("Job %s took too long and has gone to another worker", job)
    except Exception:
        logger.exception("Job %s failed on attempt %d", job, job.attempts)
        held.update(
            claim=None,
            error=redact(traceback.format_exc()),
            parked=job.attempts >= MAX_ATTEMPTS,
            due_at=timezone.now() + timedelta(seconds=2**job.attempts),
        )
    else:
        done, _ = held.filter(again=False).delete()
        if not done and held.update(claim=None, attempts=0, error="", due_at=_lease_end()):
            _send_message(job)


def resend_overdue(now: datetime) -> None:
    """Recover the jobs whose message was lost or whose worker died."""
    overdue = Job.objects.filter(parked=False, due_at__lte=now)
    for job in overdue.order_by("due_at")[:1000]:
        unchanged = overdue.filter(pk=job.pk)
        if job.attempts >= MAX_ATTEMPTS:
            unchanged.update(claim=None, parked=True, error="Its worker died or hung each time.")
        elif unchanged.update(claim=None, due_at=_lease_end()):
            _send_message(job)


def retry(jobs: QuerySet[Job]) -> int:
    """Give parked jobs a fresh start at the next sweep."""
    return jobs.filter(parked=True).update(parked=False, attempts=0, due_at=timezone.now())


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def _send_message(job: Job) -> None:
    def send() -> None:
        options: dict[str, Any] = {"queue": job.queue, "expires": settings.LEASE_SECONDS}
        if redis.attempt(partial(current_app.send_task, job.task, [job.pk], **options)) is None:
            # No message is on its way, so the first sweep after the outage need not wait for one.
            Job.objects.filter(pk=job.pk, claim=None).update(due_at=timezone.now())

    transaction.on_commit(send, robust=True)
