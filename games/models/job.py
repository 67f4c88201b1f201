import math
import re
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q, Value
from django.utils import timezone

from players.models import Account

EXCEPTION = re.compile(r'^  File ".*\n(?:    .*\n)*([\w.]+)(?::|$)', re.MULTILINE)


class Queue(models.TextChoices):
    LIVE = "live", "Short work that somebody is waiting for"
    BULK = "bulk", "Whole matches between hosted bots"


class Priority(models.IntegerChoices):
    """The order of one account's jobs. It never puts one account before another."""

    LOW = 0, "Its result is unlikely to be used"
    NORMAL = 1
    HIGH = 2, "Somebody is waiting for its result"
    URGENT = 3, "It is short, and other jobs follow from it"


class JobQuerySet(models.QuerySet["Job"]):
    def claimable(self, now: datetime | Value | None = None) -> Self:
        """Those that wait for a worker. Only one that has failed has to wait for its time too."""
        is_due = Q(attempts=0) | Q(due_at__lte=now or timezone.now())
        return self.filter(is_due, claim=None, parked=False)

    def stalled(self) -> Self:
        """Those whose last attempt failed, and that no worker is trying again now."""
        return self.filter(claim=None).exclude(error="")


class Job(models.Model):
    """Work that is owed. A Celery message says only that a queue has some."""

    task = models.CharField(max_length=100)
    target = models.CharField(max_length=100, help_text="The id of what to work on.")
    queue = models.CharField(max_length=10, choices=Queue)
    account = models.ForeignKey(
        Account,
        models.CASCADE,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Whose share of the workers it uses.",
    )
    member = models.ForeignKey(
        Account,
        models.CASCADE,
        null=True,
        related_name="+",
        db_index=False,
        help_text="In a competition, whose part of the account's share it uses.",
    )
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    due_at = models.DateTimeField(
        db_index=True, help_text="When it was queued, may be tried again, or loses its claim."
    )
    claim = models.UUIDField(null=True, help_text="Set while a worker has it.")
    renewed_at = models.DateTimeField(null=True, help_text="When its claim was made or renewed.")
    again = models.BooleanField(default=False, help_text="Asked for anew since it was claimed.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    parked = models.BooleanField(default=False, help_text="It kept failing and awaits an admin.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "target"], name="one_job_a_target")]

    def __str__(self) -> str:
        return self.task

    @property
    def cause(self) -> str:
        """Why it last failed. Of a traceback only the class, as the message may quote a hand."""
        if not self.error.startswith("Traceback"):
            return self.error
        return str(next(reversed(EXCEPTION.findall(self.error)), "An exception"))


class WorkerTime(models.Model):
    """How much of a queue's workers an account has used lately."""

    HALF_LIFE_SECONDS = 5

    account = models.ForeignKey(
        Account,
        models.CASCADE,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Empty for the jobs that belong to no account.",
    )
    queue = models.CharField(max_length=10, choices=Queue)
    seconds = models.FloatField(default=0)
    at = models.DateTimeField(default=timezone.now, help_text="When `seconds` was worked out.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "queue"], name="one_worker_time"),
            models.UniqueConstraint(
                fields=["queue"], condition=Q(account=None), name="one_time_without_account"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s of {self.queue}"

    def faded(self, now: datetime) -> float:
        """The seconds that still count. They halve in every half-life."""
        age = abs((now - self.at).total_seconds())  # the system clock may have been set back
        return self.seconds * math.pow(0.5, age / self.HALF_LIFE_SECONDS)
