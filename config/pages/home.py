from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.engine.game import AnyGame
from games.models import MatchStatus
from games.pages.forms import NewMatchForm, seatable_players
from games.pages.listing import newest_matches
from games.rules import GAMES
from players.models import Account, PlayerKind
from players.pages.common import caller_of
from players.services.ratings import ranked
from tournaments.models import Competition, Tournament

ROWS = 6
LEADERBOARD_ROWS = 10


def home(request: HttpRequest) -> HttpResponse:
    games = GAMES.values()
    unfinished_first = F("ended_at").desc(nulls_first=True)
    context: dict[str, Any] = {
        "games": [(game, None) for game in games],
        "leaderboards": [(game, ranked(game.name)[:LEADERBOARD_ROWS]) for game in games],
        "competitions": Competition.objects.filter(ended_at=None).order_by("-created_at")[:ROWS],
        "tournaments": Tournament.objects.listed().order_by(unfinished_first, "-created_at")[:ROWS],
        "open_matches": newest_matches()
        .outside_ladders()
        .filter(status=MatchStatus.WAITING)[:ROWS],
        "latest_matches": newest_matches()
        .outside_ladders()
        .exclude(status=MatchStatus.WAITING)[:ROWS],
    }
    if account := caller_of(request).account:
        joined = Competition.objects.filter(members__account=account)
        context["own_competitions"] = joined.order_by("-created_at")[:ROWS]
        context["games"] = _with_forms(account)
        context["own_turns"] = newest_matches().filter(
            mover__owner=account, mover__kind=PlayerKind.REMOTE
        )[:ROWS]
    return render(request, "site/home.html", context)


def _with_forms(account: Account) -> list[tuple[AnyGame, NewMatchForm]]:
    own = seatable_players(account)
    return [(game, NewMatchForm(game, account, own)) for game in GAMES.values()]
