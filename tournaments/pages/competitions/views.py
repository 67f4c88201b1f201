from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from games.pages.listing import page_of
from players.pages.common import caller_of, site_url
from tournaments.models import Competition
from tournaments.pages.competitions.ladder import LadderTable
from tournaments.services.competitions import delays
from tournaments.services.competitions.access import find_member
from tournaments.services.competitions.member_report import MemberReport
from tournaments.services.competitions.results import final_standings
from tournaments.services.competitions.standings import LadderStandings

LEADERS = 50


def all_competitions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Competition.objects.order_by("-created_at", "pk"))
    return render(request, "competitions/competitions.html", {"page_obj": page})


@never_cache
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, caller = competition_or_404(id), caller_of(request)
    board, member = LadderStandings(competition), find_member(competition, caller.account)
    most = None if "everyone" in request.GET else LEADERS
    final, waiting_for = final_standings(competition), delays.waiting_for(competition)
    is_organiser = caller.is_account(competition.ladder.organiser_id)
    own_line = board.line_of(member) if member and not final else None
    context: dict[str, Any] = {
        "competition": competition,
        "ladder": LadderTable(board, own_line, most),
        "members": len(board.members),
        "report": member and MemberReport(board, member),
        "final_standings": list(final.values()),
        "own_result": member and member.player and final.get(member.player.name),
        "is_organiser": is_organiser,
        "is_delayed": bool(waiting_for),
        "waiting_for": waiting_for if is_organiser else [],
        "site": site_url(request),
        "refresh": _seconds_between_refreshes(board),
    }
    return render(request, "competitions/competition.html", context)


def competition_or_404(id: UUID) -> Competition:
    return get_object_or_404(Competition, pk=id)


def _seconds_between_refreshes(board: LadderStandings) -> int | None:
    """A larger class has more readers, and a page that costs more."""
    return None if board.competition.is_over else min(2 + len(board.members) // 20, 30)
