from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from games.models import BotFault
from games.services import faults
from players.admin.base import ServiceAdmin
from players.admin.display import link_to
from players.models import Account
from players.pages.common import account_of
from tournaments.admin.scope import visible_faults


def reason_for(account: Account, fault: BotFault) -> str:
    """The fault's reason, if the account may read it. It can name a hand or quote code."""
    if fault.match.sealed:
        return "Hidden while the match is sealed."
    return faults.reason_for(account, fault)


def summary_for(account: Account, fault: BotFault) -> str:
    """The reason's last line, which in a traceback is the exception."""
    return Truncator(reason_for(account, fault).strip().rpartition("\n")[-1]).chars(100)


class BotFaultAdmin(ServiceAdmin):
    for_organisers = True
    list_display = ("created_at", "player", "turn")
    list_filter = ("created_at",)
    search_fields = ("player__name",)
    search_help_text = "Bot"
    ordering = ("-pk",)
    detail_template = "admin/dashboard/fault.html"

    def visible_to(self, account: Account) -> QuerySet[BotFault]:
        return visible_faults(account)

    def get_list_display(self, request: HttpRequest) -> tuple[Any, ...]:
        @admin.display
        def why(fault: BotFault) -> str:
            return summary_for(account_of(request), fault)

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
            "why": reason_for(account_of(request), row),
        }
