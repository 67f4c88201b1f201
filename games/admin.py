"""Background jobs. Matches are in `tournaments.admin`, as a tournament decides who sees them."""

import re

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from games.models import Job
from games.services import jobs
from players.admin.base import Button, ServiceAdmin
from players.admin.display import badge

FRAME = re.compile(r'^  File ".*", line \d+, in .*$', re.MULTILINE)


@admin.register(Job)
class JobAdmin(ServiceAdmin):
    list_display = ("task", "target", "queue_name", "state", "attempts", "cause", "created_at")
    list_filter = ("parked", "queue")
    search_fields = ("task", "target")
    search_help_text = "Task or target"
    ordering = ("-parked", "created_at")
    actions = ("retry_selected",)
    detail_template = "admin/dashboard/job.html"
    buttons = (Button("retry"),)

    @admin.display(description="Queue", ordering="queue")
    def queue_name(self, job: Job) -> str:
        return job.queue

    @admin.display(ordering="parked")
    def state(self, job: Job) -> str:
        if job.parked:
            return badge("parked")
        return badge("running" if job.claim and job.due_at > timezone.now() else "waiting")

    def facts(self, row: Job) -> dict[str, object]:
        frames = "\n".join(frame.strip() for frame in FRAME.findall(row.error))
        return {
            "State": self.state(row),
            "Target": row.target,
            "Queue": f"{row.queue}: {row.get_queue_display().lower()}",
            "Attempts": row.attempts,
            "Created": row.created_at,
            "Cause": row.cause,
            "Where": frames and format_html("<pre>{}</pre>", frames),
            "Message": frames and "In the worker's log, since it may quote hidden cards.",
        }

    def retry(self, request: HttpRequest, job: Job) -> str:
        return self._retry(Job.objects.filter(pk=job.pk))

    @admin.action(description="Retry the selected parked jobs", permissions=["view"])
    def retry_selected(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        self.message_user(request, self._retry(selected))

    def url_after_button(self, row: Job) -> str:
        return reverse("admin:index")  # a job's own page goes as soon as it is done

    def _retry(self, selected: QuerySet[Job]) -> str:
        return f"Jobs queued again: {jobs.retry(selected)}."
