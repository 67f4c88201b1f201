from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from games.engine.game import AnyGame
from games.models import Match
from games.pages.forms import NewMatchForm, seatable_players
from games.pages.listing import page_of
from games.rules import GAMES
from players.pages.common import account_of
from players.services.ratings import ranked


def rules(request: HttpRequest, game: str) -> HttpResponse:
    found = _game_or_404(game)
    templates = [f"games/rules/{found.name}.html", "games/rules.html"]
    return render(request, templates, {"game": found})


def show_leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    found = _game_or_404(game)
    page = page_of(request, ranked(found.name))
    return render(request, "games/leaderboard.html", {"game": found, "page_obj": page})


@login_required
def play(request: HttpRequest, game: str, again: UUID | None = None) -> HttpResponse:
    account = account_of(request)
    form = NewMatchForm(
        _game_or_404(game), account, seatable_players(account), request.POST or None
    )
    if again:
        form.start_from(get_object_or_404(Match.objects.with_players(), pk=again, game=game))
    if form.is_valid():
        with form.refusal_as_errors():
            return redirect("match", form.start().pk)
    return render(request, "games/play.html", {"form": form})


def _game_or_404(name: str) -> AnyGame:
    if name not in GAMES:
        raise Http404
    return GAMES[name]
