"""What the web processes and the workers tell each other through the database."""

from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """One row: when a web process was last able to take a move."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()


class Outage(models.Model):
    """A long gap between heartbeats."""

    start = models.DateTimeField()
    end = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.start} to {self.end}"


class Wakeup(models.Model):
    """A message to the long polls that wait on any of its topics."""

    topics = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.topics
