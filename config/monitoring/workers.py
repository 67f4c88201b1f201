"""Whether each queue has a worker, and how much it has to do."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone

from config.models import WorkerPulse
from games.models import Job, Queue

PULSE_SECONDS = 5
SILENCE = timedelta(seconds=4 * PULSE_SECONDS)

_next_pulse = 0.0


@dataclass(frozen=True)
class QueueHealth:
    queue: Queue
    alive: bool
    last_seen: datetime | None
    waiting: int
    running: int
    parked: int
    oldest_waiting: datetime | None


def record_pulse(queue: str) -> None:
    """Note that the queue has a worker. It is called for every task, and writes now and then."""
    global _next_pulse
    if time.monotonic() >= _next_pulse:
        _next_pulse = time.monotonic() + PULSE_SECONDS / 2
        WorkerPulse.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


def queue_health(now: datetime) -> list[QueueHealth]:
    pulses = dict(WorkerPulse.objects.values_list("queue", "at"))
    held = Q(claim__isnull=False, due_at__gt=now)
    waiting = Q(parked=False) & ~held
    health = []
    for queue in Queue:
        jobs = Job.objects.filter(queue=queue).aggregate(
            waiting=Count("pk", filter=waiting),
            running=Count("pk", filter=held),
            stuck=Count("pk", filter=Q(parked=True)),
            oldest_waiting=Min("created_at", filter=waiting),
        )
        seen = pulses.get(queue)
        # A worker in a long task takes no new one, but it keeps renewing its claim.
        alive = bool(jobs["running"]) or (seen is not None and now - seen < SILENCE)
        health.append(QueueHealth(queue, alive, seen, parked=jobs.pop("stuck"), **jobs))
    return health
