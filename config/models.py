"""Models for monitoring data and form submissions, shared between all processes."""

from django.db import models

from games.models import Queue


class WorkerHeartbeat(models.Model):
    queue = models.CharField(primary_key=True, max_length=10, choices=Queue)
    at = models.DateTimeField(help_text="When a worker last took a task from the queue.")

    def __str__(self) -> str:
        return self.queue


class RequestCount(models.Model):
    method = models.CharField(max_length=10)
    route = models.CharField(max_length=200)
    status = models.PositiveSmallIntegerField()
    requests = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0, help_text="Spent working, not waiting.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["method", "route", "status"], name="one_request_count")
        ]

    def __str__(self) -> str:
        return f"{self.method} {self.route} {self.status}"


class SentForm(models.Model):
    """The last form submitted from one rendering of a page, and its response."""

    page = models.CharField(primary_key=True, max_length=64)
    form = models.CharField(max_length=64)
    at = models.DateTimeField(db_index=True)
    answer = models.BinaryField(null=True, help_text="Encrypted. Null while it is being made.")

    def __str__(self) -> str:
        return self.form
