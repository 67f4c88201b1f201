from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from games.pages.listing import page_of
from players.pages.common import caller_of, site_url
from tournaments.models import Competition
from tournaments.pages.competitions.leaderboard import Leaderboard
from tournaments.services.competitions.access import find_member
from tournaments.services.competitions.board import Board
from tournaments.services.competitions.review import Review

LEADERS = 50


def all_competitions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Competition.objects.order_by("-created_at", "pk"))
    return render(request, "competitions/competitions.html", {"page_obj": page})


@never_cache
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, caller = competition_or_404(id), caller_of(request)
    board, member = Board(competition), find_member(competition, caller.account)
    most = None if "everyone" in request.GET else LEADERS
    context: dict[str, Any] = {
        "competition": competition,
        "leaderboard": Leaderboard(board, board.line_of(member) if member else None, most),
        "members": len(board.members),
        "review": member and Review(board, member),
        "is_organiser": caller.is_account(competition.organiser_id),
        "site": site_url(request),
        "refresh": _seconds_between_refreshes(board),
    }
    return render(request, "competitions/competition.html", context)


def competition_or_404(id: UUID) -> Competition:
    return get_object_or_404(Competition.objects.select_related("ladder", "organiser"), pk=id)


def _seconds_between_refreshes(board: Board) -> int | None:
    """A larger class has more readers, and a page that costs more."""
    return None if board.competition.is_over else min(2 + len(board.members) // 20, 30)
