from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.engine.shuffle import seed_hash
from games.pages.listing import PAGE_SIZE, list_matches, newest_matches
from tournaments.models import Tournament

LATEST_MATCHES = 8


def all_tournaments(request: HttpRequest) -> HttpResponse:
    tournaments = Tournament.objects.order_by("-created_at", "pk")
    page = Paginator(tournaments, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "tournaments/tournaments.html", {"page_obj": page})


def show(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.select_related("organiser"), pk=id)
    context = {
        "tournament": tournament,
        "seed_hash": seed_hash(tournament.seed),
        "standings": tournament.standings(),
        "matches": newest_matches().filter(tournament_id=id)[:LATEST_MATCHES],
    }
    return render(request, "tournaments/tournament.html", context)


def matches(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=id)
    own = newest_matches().filter(tournament_id=id)
    return list_matches(request, own, f"Matches of {tournament.name}")
