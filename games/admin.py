from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.models import Job, Match
from games.services import jobs
from players.admin import ReadOnlyAdmin


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ("id", "game", "status", "turn", "end_reason", "result", "created_at")
    list_filter = ("game", "status")
    ordering = ("-created_at",)


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ("task", "target", "queue", "parked", "attempts", "error", "created_at")
    list_filter = ("parked", "queue")
    actions = ("retry",)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @admin.action(description="Retry the selected parked jobs", permissions=["retry"])
    def retry(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        self.message_user(request, f"Jobs queued again: {jobs.retry(selected)}.")
