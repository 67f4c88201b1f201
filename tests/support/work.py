"""Running jobs step by step in the test's own process. tests/live has the real workers."""

from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone

from games.models import Job
from games.services import clocks, workers
from tournaments.services import running
from tournaments.services.competitions import closing

deliver = workers.run


def work():
    """Do every job, and those that it leads to. A job that fails fails the test."""
    for _ in range(10_000):
        if not Job.objects.exists():
            running.sweep()
            closing.sweep()
        job = Job.objects.order_by("due_at").first()
        if job is None:
            return
        assert not job.error, job.error
        deliver(job)
    raise AssertionError("The jobs never ran out.")


def let_time_pass(seconds, start=None):
    """The server is up for this long, then it looks at the clocks. Returns that moment."""
    now = (start or timezone.now()) + timedelta(seconds=seconds)
    with patch.object(timezone, "now", lambda: now):
        clocks.enforce(now)
    return now


class EndlessLease:
    """For calling a job's function directly. A test overrides what it wants to happen."""

    def renew(self):
        pass

    def has_time(self):
        return True

    def is_interrupted(self):
        return False
