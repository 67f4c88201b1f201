from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from config.pages.chart import line_chart
from games.pages.listing import list_matches, newest_matches
from games.rules import get_game
from players.models import Player, Rating
from players.services import ratings
from tournaments.models import Tournament

ROWS = 10
CHART_POINTS = 60


def show(request: HttpRequest, name: str) -> HttpResponse:
    player = _player_or_404(name)
    entered = Tournament.objects.filter(entries__player=player)
    context = {
        "player": player,
        "ratings": [_over_time(player, rating) for rating in ratings.ratings_of(player)],
        "matches": newest_matches().seating(player.name)[:ROWS],
        "tournaments": entered.order_by("-created_at")[:ROWS],
    }
    return render(request, "site/player.html", context)


def matches(request: HttpRequest, name: str) -> HttpResponse:
    player = _player_or_404(name)
    return list_matches(request, newest_matches().seating(player.name), f"Matches of {player}")


def _player_or_404(name: str) -> Player:
    return get_object_or_404(Player.objects.select_related("owner"), name=name.lower())


def _over_time(player: Player, rating: Rating) -> dict[str, Any]:
    changes = list(ratings.history(player, rating.ladder_id)[:CHART_POINTS])[::-1]
    return {
        "game": get_game(rating.ladder_id),
        "now": rating,
        "changes": changes,
        "chart": line_chart([change.rating for change in changes]),
    }
