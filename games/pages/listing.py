from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.models import Match
from games.models.match import MatchQuerySet

PAGE_SIZE = 30


def newest_matches() -> MatchQuerySet:
    """Enough of each match for a row in a list, and none of its secrets."""
    matches = Match.objects.with_players().defer("seed", "snapshot", "moves")
    return matches.order_by("-created_at", "pk")


def list_matches(request: HttpRequest, matches: MatchQuerySet, title: str) -> HttpResponse:
    page = Paginator(matches, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "games/matches.html", {"title": title, "page_obj": page})


def all_matches(request: HttpRequest) -> HttpResponse:
    return list_matches(request, newest_matches(), "Matches")
