from django.contrib import admin

from players.admin import ReadOnlyAdmin
from tournaments.models import Tournament


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin):
    list_display = ("name", "game", "status", "finished_matches", "total_matches", "created_at")
    list_filter = ("game", "status")
    ordering = ("-created_at",)
