from typing import Any

from django.contrib import admin
from django.db.models import Case, F, Q, QuerySet, When
from django.http import HttpRequest

from players.admin.base import ServiceAdmin
from players.admin.display import link
from players.models import Account
from players.pages.common import account_of
from players.templatetags.moments import local_times
from tournaments.admin.scope import (
    CompetitionFilter,
    dashboard_url,
    search_words,
    students_matching,
    visible_with_ladders,
)
from tournaments.models import AuditEntry, Competition


def visible_log(account: Account) -> QuerySet[AuditEntry]:
    """Each entry gets `shown_detail`, which has real names only for its competition's staff."""
    is_staff = Q(tournament__in=Competition.objects.run_by(account).values("pk"))
    detail = Case(When(is_staff, detail="", then=F("private_detail")), default=F("detail"))
    entries = AuditEntry.objects.filter(tournament__in=visible_with_ladders(account))
    return entries.select_related("actor", "member", "player", "tournament").annotate(
        shown_detail=detail
    )


class AuditEntryAdmin(ServiceAdmin):
    for_organisers = True
    list_display = ("at", "who", "action", "member", "player", "tournament", "in_detail")
    list_filter = (CompetitionFilter, "action", "at")
    link_filters = ("tournament",)
    search_fields = ("tournament__name",)
    search_help_text = "Tournament, account, student or player"
    ordering = ("-pk",)

    def visible_to(self, account: Account) -> QuerySet[AuditEntry]:
        return visible_log(account)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditEntry], search_term: str
    ) -> tuple[QuerySet[AuditEntry], bool]:
        names = ("tournament__name", "actor__username", "member__username", "player__name")
        for word in search_words(search_term):
            students = students_matching(account_of(request), word)
            queryset = queryset.filter(
                Q(*((f"{name}__icontains", word) for name in names), _connector=Q.OR)
                | Q(member__in=students.values("account"))
                | Q(player__in=students.values("team__player"))
            )
        return queryset, False

    @admin.display(ordering="actor__username")
    def who(self, entry: AuditEntry) -> str:
        return str(entry.actor or "The server")

    @admin.display(description="Detail")
    def in_detail(self, entry: Any) -> str:
        return local_times(entry.shown_detail)

    def facts(self, row: AuditEntry) -> dict[str, object]:
        return {
            "When": row.at,
            "Who": self.who(row),
            "Action": row.get_action_display(),
            "Member": row.member,
            "Player": row.player,
            "In": link(dashboard_url(row.tournament_id, row.tournament.is_ladder), row.tournament),
            "Detail": self.in_detail(row),
        }
