"""The form in which a bot is pasted or uploaded."""

import textwrap
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.rules import game_choices
from games.services import sandboxes, uploads
from players.common.refusals import Refusal
from players.models import Player, PlayerKind
from players.pages.common import Form, PlayerNameField, account_of

FIRST_BOT = "def choose(view, legal_moves, rng):\n    return legal_moves[0]\n"


class HandInForm(Form):
    player = PlayerNameField(help_text="One of your uploaded bots, or a name for a new one.")
    code = forms.CharField(
        required=False,
        strip=False,
        label="Paste Python",
        widget=forms.Textarea({"class": "code", "spellcheck": "false", "autocapitalize": "off"}),
    )
    file = forms.FileField(required=False, label="Or choose a file or a zip")
    game = forms.ChoiceField(
        required=False, choices=lambda: [("", "Each game"), *game_choices()], label="Check it in"
    )
    note = forms.CharField(
        required=False, max_length=200, help_text="Optional. Anyone can read it."
    )

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if not fields.get("file") and "file" not in self.errors:
            if not (code := fields.get("code", "")).strip():
                raise forms.ValidationError("Paste a bot, or choose a file.")
            fields["file"] = ContentFile(
                textwrap.dedent(code.replace("\r\n", "\n")).encode(), "bot.py"
            )
        fields.pop("code", None)
        return fields


@login_required
def hand_in(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    latest = account.players.filter(kind=PlayerKind.UPLOADED).order_by("pk").last()
    initial = {"player": request.GET.get("player", latest), "code": starter_for(latest)}
    form = HandInForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with form.refusal_as_errors():
            version = uploads.hand_in(account, form.cleaned_data.pop("player"), **form.cleaned_data)
            return redirect("versions", version.player.name)
    return render(request, "games/hand_in.html", context_of(form))


def starter_for(player: Player | None) -> str:
    """Nothing once it has a version, as one stray click would replace that with the starter."""
    return "" if player and player.versions.exists() else FIRST_BOT


def context_of(form: HandInForm) -> dict[str, Any]:
    return {"form": form, "most_mb": settings.LIMITS["UPLOAD_MB"], "obstacle": _obstacle()}


def _obstacle() -> str | None:
    try:
        sandboxes.check_uploads_are_taken()
    except Refusal as refusal:
        return refusal.detail
    return None
