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
from tournaments.services.competitions.results import Results
from tournaments.services.competitions.standings import LadderStandings

LEADERS = 50


def all_competitions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Competition.objects.order_by("-created_at", "pk"))
    return render(request, "competitions/competitions.html", {"page_obj": page})


@never_cache
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, caller = competition_or_404(id), caller_of(request)
    is_all_played = competition.is_all_played()  # before the results, as refresh.js needs
    board, member = LadderStandings(competition), find_member(competition, caller.account)
    most = None if "everyone" in request.GET else LEADERS
    report = member and MemberReport(board, member)
    final = (report.results if report else Results(competition, teams=[])).final_standings
    is_staff, waiting_for = competition.is_run_by(caller.account), delays.waiting_for(competition)
    own_line = board.line_of(member.team) if member and not final else None
    is_last_refresh = is_all_played if member else competition.is_over
    context: dict[str, Any] = {
        "competition": competition,
        "ladder": LadderTable(board, own_line, most),
        "members": competition.members.count(),
        "report": report,
        "team": member and member.team,
        "final_standings": list(final.values()),
        "is_staff": is_staff,
        "is_delayed": bool(waiting_for),
        "waiting_for": waiting_for if is_staff else [],
        "site": site_url(request),
        "refresh": None if is_last_refresh else _seconds_between_refreshes(board),
    }
    return render(request, "competitions/competition.html", context)


def competition_or_404(id: UUID) -> Competition:
    return get_object_or_404(Competition, pk=id)


def _seconds_between_refreshes(board: LadderStandings) -> int:
    """A larger class has more readers, and a page that costs more."""
    return min(2 + len(board.teams) // 20, 30)
