from django.db.models import QuerySet

from players.admin.base import ServiceAdmin
from players.admin.display import link
from players.models import Account
from tournaments.admin.scope import dashboard_url, visible_with_ladders
from tournaments.models import AuditEntry


class AuditEntryAdmin(ServiceAdmin):
    for_organisers = True
    list_display = ("at", "actor", "action", "player", "tournament", "detail")
    list_filter = ("action", "at")
    link_filters = ("tournament",)
    list_select_related = ("actor", "player", "tournament")
    search_fields = ("tournament__name", "actor__username", "player__name")
    search_help_text = "Tournament, account or player"
    ordering = ("-pk",)

    def visible_to(self, account: Account) -> QuerySet[AuditEntry]:
        return AuditEntry.objects.filter(tournament__in=visible_with_ladders(account))

    def facts(self, row: AuditEntry) -> dict[str, object]:
        return {
            "When": row.at,
            "Who": row.actor or "The deadline",
            "Action": row.get_action_display(),
            "Player": row.player,
            "In": link(dashboard_url(row.tournament_id, row.tournament.is_ladder), row.tournament),
            "Detail": row.detail,
        }
