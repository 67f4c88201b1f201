"""Starting a series between one's own bot and a player that anyone may play."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from games.services import challenges
from players.models import Account, Player
from players.models.player import CAN_PLAY, online_now
from players.pages.common import Form, account_of
from tournaments.services import series


class SeriesForm(Form):
    def __init__(self, account: Account, opponent: Player, data: Any) -> None:
        super().__init__(data)
        own = account.players.filter(CAN_PLAY).exclude(pk=opponent.pk).order_by("name")
        offered = own if self.is_bound else own.filter(online_now())
        self.has_bots = offered.exists()
        self.fields["bot"] = forms.ModelChoiceField(
            offered, label="Your bot", empty_label=None, to_field_name="name"
        )
        games = challenges.games_of(opponent)
        self.fields["game"] = forms.ChoiceField(choices=[(game.name, game.title) for game in games])


@login_required
def start(request: HttpRequest, name: str) -> HttpResponse:
    account, opponent = account_of(request), get_object_or_404(Player, name=name.lower())
    form = SeriesForm(account, opponent, request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            own, game = form.cleaned_data["bot"], form.cleaned_data["game"]
            return redirect("tournament", series.start(account, own, opponent, game).pk)
    context = {"form": form, "opponent": opponent, "matches": series.MATCHES}
    return render(request, "tournaments/series.html", context)
