from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache

from games.pages.listing import page_of
from players.pages.common import caller_of, site_url
from tournaments.models import Competition, Team
from tournaments.pages.competitions.ladder import LadderTable
from tournaments.pages.competitions.rows import render_rows
from tournaments.services.competitions.snapshots import (
    Snapshot,
    get_snapshot,
    seconds_between_refreshes,
)

LEADERS = 50
REFRESHES_FOR_DETAILS = 5
"""The chart and the results by opponent cost the most, so one refresh in this many has them."""


def all_competitions(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Competition.objects.order_by("-created_at", "pk"))
    return render(request, "competitions/competitions.html", {"page_obj": page})


@never_cache
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    is_refresh = "X-Refresh" in request.headers
    snapshot = get_snapshot(id, may_lag=is_refresh)
    competition, account = snapshot.competition, caller_of(request).account
    report, final = snapshot.report_for(account), snapshot.final_standings
    team = report.team if report else None
    own_line = snapshot.board.line_of(team) if team and not final else None
    is_last_refresh = snapshot.state.is_all_played if report else competition.is_over
    context: dict[str, Any] = {
        "snapshot": snapshot,
        "competition": competition,
        "ladder": LadderTable(snapshot, own_line, None if "everyone" in request.GET else LEADERS),
        "report": report,
        "team": team,
        "final_standings": list(final.values()),
        "final_rows": partial(_final_rows, snapshot, team),
        "is_staff": snapshot.is_run_by(account),
        "site": site_url(request),
        "is_refresh": is_refresh,
        "with_details": not is_refresh or is_last_refresh or _are_details_due(snapshot, team),
        "refresh": None if is_last_refresh else seconds_between_refreshes(snapshot),
    }
    return render(request, "competitions/competition.html", context)


def competition_or_404(id: UUID) -> Competition:
    return get_object_or_404(Competition, pk=id)


def _are_details_due(snapshot: Snapshot, team: Team | None) -> bool:
    """The teams take turns, which spreads the work evenly over time."""
    return (snapshot.refresh_count + (team.pk if team else 0)) % REFRESHES_FOR_DETAILS == 0


def _final_rows(snapshot: Snapshot, team: Team | None) -> SafeString:
    rows, own = snapshot.final_standings, team.player.name if team and team.player else None
    template = "tournaments/standings_row.html"
    return render_rows(snapshot, template, lambda player: {"row": rows[player]}, list(rows), own)
