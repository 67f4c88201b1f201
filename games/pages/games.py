from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.engine.game import AnyGame
from games.pages.forms import NewMatchForm, remote_names
from games.rules import GAMES
from players.pages.common import account_of


def rules(request: HttpRequest, game: str) -> HttpResponse:
    found = _game_or_404(game)
    templates = [f"games/rules/{found.name}.html", "games/rules.html"]
    return render(request, templates, {"game": found})


@login_required
def play(request: HttpRequest, game: str) -> HttpResponse:
    account = account_of(request)
    form = NewMatchForm(_game_or_404(game), account, remote_names(account), request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            return redirect("match", form.start().pk)
    return render(request, "games/play.html", {"form": form})


def _game_or_404(name: str) -> AnyGame:
    if name not in GAMES:
        raise Http404
    return GAMES[name]
