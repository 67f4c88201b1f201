from django.contrib import admin
from django.http import HttpRequest

from players.admin.base import Button, ServiceAdmin
from players.admin.display import admin_url, link, link_to
from players.models import Key
from players.pages.common import account_of
from players.services.keys import describe_key, revoke_key


class KeyAdmin(ServiceAdmin):
    list_display = ("key", "label", "account", "plays_as", "created_at", "last_used_at", "action")
    list_select_related = ("account", "player")
    search_fields = ("prefix", "account__username", "player__name")
    search_help_text = "Key, account or player"
    ordering = ("-pk",)
    buttons = (
        Button(
            "revoke",
            question="Revoke the key {0} of {0.account}?",
            consequence="Whatever uses it is refused from now on. Only its owner can make another.",
            confirm="Revoke",
        ),
    )

    @admin.display(ordering="prefix")
    def key(self, key: Key) -> str:
        return str(key)

    @admin.display(description="For")
    def plays_as(self, key: Key) -> str:
        return link_to(key.player) or "The whole account"

    @admin.display
    def action(self, key: Key) -> str:
        return link(admin_url(key, "revoke"), "Revoke")

    def facts(self, row: Key) -> dict[str, object]:
        return {
            "Account": link_to(row.account),
            "For": self.plays_as(row),
            "Label": row.label,
            "Created": row.created_at,
            "Last used": row.last_used_at or "No use noted",
            "Action": self.action(row),
        }

    def revoke(self, request: HttpRequest, key: Key) -> str:
        return f"Revoked {revoke_key(account_of(request), key.pk)}."

    def consequence_of(self, button: Button, row: Key, **parts: str) -> str:
        return f"This is {describe_key(row)}. {button.consequence}"

    def url_after_button(self, row: Key) -> str:
        return admin_url(row.account)
