"""Whether each queue has a worker, and how much it has to do."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone

from config.models import WorkerHeartbeat
from games.models import Job, Queue

HEARTBEAT_SECONDS = 5
HEARTBEAT_TIMEOUT = timedelta(seconds=4 * HEARTBEAT_SECONDS)

_next_heartbeat = 0.0


@dataclass(frozen=True)
class QueueHealth:
    queue: Queue
    alive: bool
    last_seen: datetime | None
    waiting: int
    running: int
    parked: int
    oldest_waiting: datetime | None


def record_heartbeat(queue: str) -> None:
    """Record that the queue has a worker. It is called for every task, so writes are throttled."""
    global _next_heartbeat
    if time.monotonic() >= _next_heartbeat:
        _next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS / 2
        WorkerHeartbeat.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


def queue_health(now: datetime) -> list[QueueHealth]:
    heartbeats = dict(WorkerHeartbeat.objects.values_list("queue", "at"))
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
        seen = heartbeats.get(queue)
        # A worker in a long task takes no new one, but it keeps renewing its claim.
        alive = bool(jobs["running"]) or (seen is not None and now - seen < HEARTBEAT_TIMEOUT)
        health.append(QueueHealth(queue, alive, seen, parked=jobs.pop("stuck"), **jobs))
    return health
