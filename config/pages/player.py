from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.pages.listing import newest_matches
from games.services import leaderboards
from players.models import Player, Rating
from players.pages.chart import chart_of
from players.services import ratings
from tournaments.models import Tournament
from tournaments.services.competitions.results import results_of

ROWS = 10
CHART_POINTS = 60


def show(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.select_related("owner"), name=name.lower())
    entered = Tournament.objects.listed().filter(entries__player=player)
    context = {
        "player": player,
        "ratings": [_over_time(player, rating) for rating in ratings.ratings_of(player)],
        "competitions": results_of(player),
        "matches": newest_matches().seating(player.name)[:ROWS],
        "tournaments": entered.order_by("-created_at")[:ROWS],
    }
    return render(request, "site/player.html", context)


def _over_time(player: Player, rating: Rating) -> dict[str, Any]:
    changes = list(ratings.history(player, rating.leaderboard_id)[:CHART_POINTS])[::-1]
    return {
        "game": leaderboards.heading(rating.leaderboard_id),
        "now": rating,
        "changes": changes,
        "chart": chart_of(
            {player.name: [(each.tournament.ended_at, each.rating) for each in changes]}
        ),
    }
