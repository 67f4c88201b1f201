"""A worker's hold on a job, and what the job asks of it to learn when to stop."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Job
from players.common.statements import Slot, compiled_once

SLICE_SECONDS = 1.0
"""How long a job may keep its worker before others get their turn."""

LOOK_SECONDS = 0.02
"""The minimum polling interval, for a flag that is read at every move."""


class LeaseLost(Exception):
    """The job was given to another worker."""


def new_term() -> dict[str, datetime]:
    """A job's fields for a lease that starts now."""
    now = timezone.now()
    return {"renewed_at": now, "due_at": now + timedelta(seconds=settings.LEASE_SECONDS)}


class PolledFlag:
    """A flag that polls the database at intervals. Once true, it stays true."""

    def __init__(self, look: Callable[[], bool], *, after: float) -> None:
        """It is false, with no query, for the first `after` seconds."""
        self._look, self._answer = look, False
        self._next_look = time.monotonic() + after

    def __call__(self) -> bool:
        if time.monotonic() >= self._next_look and not self._answer:
            self._answer = self._look()
            self._next_look = time.monotonic() + LOOK_SECONDS
        return self._answer


class Lease:
    def __init__(self, job_id: int, claim: UUID) -> None:
        self._job_id, self._claim = job_id, claim
        self._started = self._renewed = time.monotonic()
        self.is_interrupted = PolledFlag(self._was_asked_for_again, after=LOOK_SECONDS)
        """Whether what the job works on has changed. Asking also renews the lease."""

    def has_time(self) -> bool:
        """False once the job should store its progress and let others have the worker."""
        return time.monotonic() - self._started < SLICE_SECONDS

    def renew(self) -> None:
        """Extend the hold, or raise `LeaseLost`. It is cheap enough to call after every move."""
        if time.monotonic() - self._renewed > settings.LEASE_SECONDS / 4:
            self._renewed = time.monotonic()
            held = Job.objects.filter(pk=self._job_id, claim=self._claim)
            if not held.update(**new_term()):
                raise LeaseLost

    def _was_asked_for_again(self) -> bool:
        self.renew()
        return not _undisturbed(self._job_id, self._claim)


@compiled_once
def _undisturbed(job_id: Slot, claim: Slot) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, claim=claim, again=False).only("pk")
