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
from games.services import sandboxes
from players.common.refusals import Refusal
from players.models import Player, PlayerKind
from players.pages.common import Form, PlayerNameField, account_of
from tournaments.services.competitions import handing_in
from tournaments.services.competitions.placements import open_memberships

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
    lost_file = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        code, lost_file = fields.pop("code", ""), fields.pop("lost_file", "")
        if fields.get("file") or "file" in self.errors:
            return fields
        if lost_file:
            self.add_error(
                "file",
                f"Choose {lost_file} again. "
                "To hand in the pasted code instead, press the button again.",
            )
        elif not code.strip():
            raise forms.ValidationError("Paste a bot, or choose a file.")
        else:
            content = textwrap.dedent(code.replace("\r\n", "\n")).encode()
            fields["file"] = ContentFile(content, "bot.py")
        return fields

    def note_lost_file(self) -> None:
        """Prepare a refused form to be shown again. A browser does not keep the chosen file.

        The next press of the button must not hand in the starter bot or a draft in its place.
        """
        file, self.data = self.files.get("file"), dict(self.data.items())
        self.data["lost_file"] = file.name if file else ""
        if file and self.data.get("code", "").split() == FIRST_BOT.split():
            self.data["code"] = ""
        if file and "file" not in self.errors:
            self.add_error("file", f"Choose {file.name} again, as the browser has not kept it.")


@login_required
def hand_in(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    latest = account.players.filter(kind=PlayerKind.UPLOADED).order_by("pk").last()
    initial = {"player": request.GET.get("player", latest), "code": starter_for(latest)}
    form = HandInForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with form.refusal_as_errors():
            version = handing_in.hand_in(account, **form.cleaned_data)
            return redirect("versions", version.player.name)
    return render(
        request,
        "uploads/hand_in.html",
        context_of(form) | {"memberships": open_memberships(account)},
    )


def starter_for(player: Player | None) -> str:
    """Nothing once it has a version, as one stray click would replace that with the starter."""
    return "" if player and player.versions.exists() else FIRST_BOT


def context_of(form: HandInForm) -> dict[str, Any]:
    if form.is_bound:
        form.note_lost_file()
    return {"form": form, "most_mb": settings.LIMITS["UPLOAD_MB"], "obstacle": _obstacle()}


def _obstacle() -> str | None:
    try:
        sandboxes.check_uploads_are_taken()
    except Refusal as refusal:
        return refusal.detail
    return None
