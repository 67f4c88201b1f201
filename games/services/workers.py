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
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from games.bots.process.sandbox.limits import SandboxFault
from games.models import GameMissing, Job, Queue, WorkerTime
from games.models.job import JobQuerySet
from games.services import jobs, leases
from players.common.redaction import redact
from players.common.statements import Slot, compiled_once
from players.common.text import one_line

RETRY_SECONDS = 3
"""How often a job is tried while no worker can run its bots."""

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
    """The next job of the account that is getting the least of the workers.

    Within the account the priority decides, then which member is getting the least, then age.
    """
    if len(some := _two_waiting(queue, timezone.now())) < 2:
        return next(iter(some), None)
    waiting = Job.objects.filter(queue=queue).claimable()
    while kinds := list(waiting.values_list("account", "member").annotate(Max("priority"))):
        account = _least_served([each[0] for each in kinds], queue, "account")
        top = max(priority for owner, _, priority in kinds if owner == account)
        members = [member for owner, member, p in kinds if (owner, p) == (account, top)]
        own = waiting.filter(account=account, member=_least_served(members, queue, "member"))
        if job := own.order_by("-priority", "due_at", "pk").first():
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
        logger.warning("Job %s %s was cancelled, or given to another worker", job.task, job.target)
    except (GameMissing, SandboxFault) as fault:
        # The machine lacks Node, say, or a game. That may change, so the job is never parked.
        if (error := one_line(redact(str(fault)))) != job.error:
            logger.error(
                "Job %s %s waits for a worker that can run it: %s", job.task, job.target, error
            )
        _retry_later(job, held, started, RETRY_SECONDS, error=error, attempts=1)
    except Exception:
        logger.exception("Job %s %s failed on attempt %d", job.task, job.target, attempt)
        error, parked = redact(traceback.format_exc()), attempt >= jobs.MAX_ATTEMPTS
        _retry_later(job, held, started, 2**attempt, error=error, parked=parked)
    else:
        with transaction.atomic():
            done, _ = held.filter(again=False).delete()
            if not done:
                held.update(claim=None, attempts=0, error="", due_at=timezone.now())
            _charge(job, time.monotonic() - started)


def _retry_later(
    job: Job, held: JobQuerySet, started: float, seconds: float, **fields: object
) -> None:
    held.update(claim=None, due_at=timezone.now() + timedelta(seconds=seconds), **fields)
    with transaction.atomic():
        _charge(job, time.monotonic() - started)


@compiled_once
def _two_waiting(queue: Slot, now: Slot) -> QuerySet[Job]:
    """Enough to tell whether there is anything to choose."""
    return Job.objects.filter(queue=queue).claimable(now)[:2]


def _least_served(accounts: Sequence[int | None], queue: str, role: str) -> int | None:
    """The account that holds the fewest workers, and of those has used the least time lately.

    `role` is the job's field that names it. Time counts and not turns, so that quick jobs never
    alternate with another account's slow ones.
    """
    if len(set(accounts)) == 1:
        return accounts[0]
    now = timezone.now()
    running = Job.objects.filter(queue=queue, claim__isnull=False)
    holding: Counter[int | None] = Counter(running.values_list(role, flat=True))
    times = WorkerTime.objects.filter(Q(account__in=accounts) | Q(account=None), queue=queue)
    used: dict[int | None, float] = {each.account_id: each.faded(now) for each in times}
    return min(accounts, key=lambda account: (holding[account], used.get(account, 0)))


def _charge(job: Job, seconds: float) -> None:
    """Add to the time that the job's accounts have used.

    Bulk jobs without an account, such as reviews, are charged together as if they had one.
    Otherwise they would always go first, as the server's own live jobs do.
    """
    accounts: list[int | None] = [*sorted(filter(None, {job.account_id, job.member_id}))]
    if not accounts and job.queue == Queue.BULK:
        accounts = [None]
    for account_id in accounts:
        rows = WorkerTime.objects.select_for_update()
        used, _ = rows.get_or_create(account_id=account_id, queue=job.queue)
        now = timezone.now()
        used.seconds, used.at = used.faded(now) + seconds, now
        used.save()
