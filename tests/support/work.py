"""Running jobs step by step in the test's own process. tests/live has the real workers."""

from datetime import timedelta

from django.utils import timezone

import games.tasks  # noqa: F401
import tournaments.tasks  # noqa: F401
from config.celery import app
from games.models import Job
from games.services import clocks


def deliver(job):
    app.tasks[job.task].run(job.pk)


def work():
    """Do every job, and those that it leads to. A job that fails fails the test."""
    app.tasks["tournaments.sweep"].run()
    for _ in range(10_000):
        job = Job.objects.order_by("due_at").first()
        if job is None:
            return
        assert not job.error, job.error
        deliver(job)
    raise AssertionError("The jobs never ran out.")


def let_time_pass(seconds, start=None):
    """The server is up for this long, then the sweep looks at the clocks. Returns that moment."""
    now = (start or timezone.now()) + timedelta(seconds=seconds)
    clocks.Heartbeat.objects.update_or_create(pk=1, defaults={"at": now})
    clocks.enforce(now)
    return now
