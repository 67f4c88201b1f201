from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from players.admin.base import Button, ServiceAdmin
from players.admin.display import link_to, settings_in_words
from players.models import Key, Player
from players.pages.common import account_of
from players.pages.forms import ProfileForm
from players.services.players import CONSENTS, update_player


class PlayerAdmin(ServiceAdmin):
    list_display = ("name", "display_name", "played_by", "owned_by", "entered_by", "created_at")
    list_filter = ("invitable",)
    list_select_related = ("owner",)
    search_fields = ("name", "display_name", "owner__username")
    search_help_text = "Player or owner"
    ordering = ("name",)
    detail_template = "admin/dashboard/player.html"
    buttons = (Button("save_profile"),)

    @admin.display(description="Kind", ordering="kind")
    def played_by(self, player: Player) -> str:
        if player.takes_uploads:
            return f"Uploaded: version {player.version}" if player.version else "Uploaded: none yet"
        return f"Hosted: {player.bot}" if player.is_hosted else "Remote"

    @admin.display(description="Owner", ordering="owner__username")
    def owned_by(self, player: Player) -> str:
        return link_to(player.owner) or "The house"

    @admin.display(description="May be entered by", ordering="invitable")
    def entered_by(self, player: Player) -> str:
        return "Any organiser" if player.invitable or player.is_house_bot else "Its owner"

    def facts(self, row: Player) -> dict[str, object]:
        return {
            "Owner": self.owned_by(row),
            "Kind": self.played_by(row),
            **settings_in_words(row.params),
            "SHA-256 of its file": row.bot_digest,
            "Created": row.created_at,
        }

    def detail_context(self, request: HttpRequest, row: Player) -> dict[str, Any]:
        form = ProfileForm(row)
        for consent in CONSENTS:
            if row.owner_id != request.user.pk and not getattr(row, consent):
                form.fields[consent].disabled = True
                form.fields[consent].help_text = "Only its owner can allow this."
        return {"form": form, "keys": Key.objects.filter(player=row).select_related("player")}

    def save_profile(self, request: HttpRequest, player: Player) -> str:
        form = ProfileForm(player, request.POST)
        form.data_or_refusal()
        update_player(account_of(request), player, **form.changes())
        return f"Saved {player}."
