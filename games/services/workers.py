"""A worker's side of jobs: choosing the next one fairly, and doing it."""

import logging
import time
import traceback
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from games.models import Job, WorkerTime
from games.services import jobs, leases
from players.common.redaction import redact
from players.common.statements import Slot, compiled_once

logger = logging.getLogger(__name__)


def work(queue: str) -> None:
    """Do the queue's jobs until none waits."""
    until = time.monotonic() + leases.SLICE_SECONDS
    while job := next_job(queue):
        run(job)
        if time.monotonic() >= until:
            jobs.announce(queue)  # goes on in a new task, as Celery only shuts down between tasks
            return


def next_job(queue: str) -> Job | None:
    """The job whose turn it is: the oldest of the account that is getting the least."""
    if len(some := _two_waiting(queue, timezone.now())) < 2:
        return next(iter(some), None)
    waiting = Job.objects.filter(queue=queue).claimable().order_by("-brief", "due_at", "pk")
    while accounts := list(waiting.order_by().values_list("account", flat=True).distinct()):
        if job := waiting.filter(account=_least_served(accounts, queue)).first():
            return job
    return None


def run(job: Job) -> None:
    """Claim the job and do it, unless it is done or another worker has it."""
    claim = uuid.uuid4()
    free = Job.objects.filter(pk=job.pk, claim=None, parked=False, attempts=job.attempts)
    if not free.update(claim=claim, again=False, attempts=F("attempts") + 1, **leases.new_term()):
        return
    held, attempt = Job.objects.filter(pk=job.pk, claim=claim), job.attempts + 1
    started = time.monotonic()
    try:
        import_string(settings.JOBS[job.task])(job.target, leases.Lease(job.pk, claim))
    except leases.LeaseLost:
        logger.warning(
            "Job %s %s took too long and has gone to another worker", job.task, job.target
        )
    except Exception:
        logger.exception("Job %s %s failed on attempt %d", job.task, job.target, attempt)
        held.update(
            claim=None,
            error=redact(traceback.format_exc()),
            parked=attempt >= jobs.MAX_ATTEMPTS,
            due_at=timezone.now() + timedelta(seconds=2**attempt),
        )
        with transaction.atomic():
            _charge(job, time.monotonic() - started)
    else:
        with transaction.atomic():
            done, _ = held.filter(again=False).delete()
            if not done:
                held.update(claim=None, attempts=0, error="", due_at=timezone.now())
            _charge(job, time.monotonic() - started)


@compiled_once
def _two_waiting(queue: Slot, now: Slot) -> QuerySet[Job]:
    """Enough to tell whether there is anything to choose."""
    return Job.objects.filter(queue=queue).claimable(now)[:2]


def _least_served(accounts: Sequence[int | None], queue: str) -> int | None:
    """The account that holds the fewest workers, and of those has used the least time lately.

    Time counts and not turns, so that quick jobs never alternate with another account's slow ones.
    """
    if len(accounts) == 1:
        return accounts[0]
    now = timezone.now()
    running = Job.objects.filter(queue=queue, claim__isnull=False)
    holding: Counter[int | None] = Counter(running.values_list("account", flat=True))
    times = WorkerTime.objects.filter(queue=queue, account__in=accounts)
    used: dict[int | None, float] = {each.account_id: each.faded(now) for each in times}
    return min(accounts, key=lambda account: (holding[account], used.get(account, 0)))


def _charge(job: Job, seconds: float) -> None:
    if job.account_id is not None:
        rows = WorkerTime.objects.select_for_update()
        used, _ = rows.get_or_create(account_id=job.account_id, queue=job.queue)
        now = timezone.now()
        used.seconds, used.at = used.faded(now) + seconds, now
        used.save()
