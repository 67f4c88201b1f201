from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    LIVE = "live", "Short work that somebody is waiting for"
    BULK = "bulk", "Whole matches between hosted bots"


class Job(models.Model):
    """Work that is owed. The row is the truth; a Celery message is only a nudge to look at it."""

    task = models.CharField(max_length=100)
    target = models.CharField(max_length=100, help_text="The id of what to work on.")
    queue = models.CharField(max_length=10, choices=Queue)
    due_at = models.DateTimeField(db_index=True, help_text="When the sweep sends a new message.")
    claim = models.UUIDField(null=True, help_text="Set while a worker has it.")
    again = models.BooleanField(default=False, help_text="Asked for anew since it was claimed.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    parked = models.BooleanField(default=False, help_text="It kept failing and awaits an admin.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "target"], name="one_job_a_target")]

    def __str__(self) -> str:
        return f"{self.task} {self.target}"
