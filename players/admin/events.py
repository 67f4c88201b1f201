from django.contrib import admin

from players.admin.base import ServiceAdmin
from players.admin.display import link_to
from players.models import AccountEvent


class AccountEventAdmin(ServiceAdmin):
    list_display = ("at", "who", "action", "account", "detail")
    list_filter = ("action", "at")
    link_filters = ("account",)
    list_select_related = ("actor", "account")
    search_fields = ("actor__username", "account__username")
    search_help_text = "Account"
    ordering = ("-pk",)

    @admin.display(ordering="actor__username")
    def who(self, event: AccountEvent) -> str:
        return str(event.actor or "The command line")

    def facts(self, row: AccountEvent) -> dict[str, object]:
        return {
            "When": row.at,
            "Who": self.who(row),
            "Action": row.get_action_display(),
            "Account": link_to(row.account),
            "Detail": row.detail,
        }
