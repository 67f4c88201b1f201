import math
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.pages.listing import newest_matches, page_of
from games.services import challenges, leaderboards
from players.models import Player, Rating
from players.pages.chart import chart_of
from players.services import ratings
from tournaments.models import Tournament
from tournaments.services.competitions.snapshots import results_of

ROWS = 10
CHART_POINTS, CHARTED_CHANGES = 60, 3000


def playable(request: HttpRequest) -> HttpResponse:
    """The players that anyone can play now."""
    page = page_of(request, challenges.open_to_all())
    rows = [(player, challenges.games_of(player)) for player in page]
    return render(request, "site/players.html", {"page_obj": page, "rows": rows})


def show(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.select_related("owner"), name=name.lower())
    entered = Tournament.objects.listed().filter(entries__player=player)
    context = {
        "player": player,
        "ratings": [_over_time(player, rating) for rating in ratings.ratings_of(player)],
        "games": challenges.games_of(player) if challenges.is_open_to_all(player) else [],
        "competitions": results_of(player),
        "matches": newest_matches().seating(player.name)[:ROWS],
        "tournaments": entered.order_by("-created_at")[:ROWS],
    }
    return render(request, "site/player.html", context)


def _over_time(player: Player, rating: Rating) -> dict[str, Any]:
    changes = ratings.history(player, rating.leaderboard_id)
    newest_first = list(changes.values_list("period__ended_at", "rating")[:CHARTED_CHANGES])
    points = sorted(newest_first[:: math.ceil(len(newest_first) / CHART_POINTS)])
    return {
        "game": leaderboards.heading(rating.leaderboard_id),
        "now": rating,
        "changes": changes[:CHART_POINTS],
        "chart": chart_of({player.name: points}),
    }
