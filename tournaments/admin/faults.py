from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from games.models import BotFault
from players.admin.base import ServiceAdmin
from players.admin.display import link_to
from players.models import Account
from players.pages.common import account_of
from tournaments.admin.scope import (
    CompetitionFilter,
    FaultVersionFilter,
    players_matching,
    search_words,
    visible_faults,
)
from tournaments.services.faults import VisibleFaultReasons


def last_line(reason: str) -> str:
    """In a traceback, that is the exception."""
    return Truncator(reason.strip().rpartition("\n")[-1]).chars(100)


class FaultCompetitionFilter(CompetitionFilter):
    tournament_field = "match__tournament_id"


class BotFaultAdmin(ServiceAdmin):
    for_organisers = True
    list_display = ("created_at", "player", "turn")
    list_filter = (FaultCompetitionFilter, FaultVersionFilter, "created_at")
    search_fields = ("player__name",)
    search_help_text = "Bot or student"
    ordering = ("-pk",)
    detail_template = "admin/dashboard/fault.html"

    def visible_to(self, account: Account) -> QuerySet[BotFault]:
        return visible_faults(account)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[BotFault], search_term: str
    ) -> tuple[QuerySet[BotFault], bool]:
        for word in search_words(search_term):
            queryset = queryset.filter(player__in=players_matching(account_of(request), word))
        return queryset, False

    def get_list_display(self, request: HttpRequest) -> tuple[Any, ...]:
        reason_of = VisibleFaultReasons(account_of(request))

        @admin.display
        def why(fault: BotFault) -> str:
            return last_line(reason_of(fault))

        return (*super().get_list_display(request), why)

    def facts(self, row: BotFault) -> dict[str, object]:
        return {
            "Bot": row.player,
            "Match": link_to(row.match),
            "Seat": row.seat,
            "Turn": row.turn,
            "When": row.created_at,
        }

    def detail_context(self, request: HttpRequest, row: BotFault) -> dict[str, Any]:
        return {
            "title": f"{row.player}, turn {row.turn}",
            "why": VisibleFaultReasons(account_of(request))(row),
        }
