from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.engine.shuffle import seed_hash
from games.pages.listing import list_matches, newest_matches, page_of
from tournaments.models import EntryStatus, Tournament
from tournaments.pages.rounds import rounds_of
from tournaments.standings.shapes import Encounters, Report

LATEST_MATCHES = 8
HEAT_MAP_SIZE = 16
TABLES_SHOWN = 16


def all_tournaments(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Tournament.objects.order_by("-created_at", "pk"))
    return render(request, "tournaments/tournaments.html", {"page_obj": page})


def show(request: HttpRequest, id: UUID) -> HttpResponse:
    tournaments = Tournament.objects.select_related("organiser", "scoreboard")
    tournament = get_object_or_404(tournaments, pk=id)
    report = tournament.report()
    context = {
        **report,
        "tournament": tournament,
        "seed_hash": seed_hash(tournament.seed),
        "heat_map": _heat_map(report),
        "rounds": rounds_of(tournament.contest),
        "tables_shown": None if "every-table" in request.GET else TABLES_SHOWN,
        "disqualified": tournament.names_of(EntryStatus.DISQUALIFIED),
        "matches": newest_matches().filter(tournament_id=id)[:LATEST_MATCHES],
    }
    return render(request, "tournaments/tournament.html", context)


def matches(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=id)
    own = newest_matches().filter(tournament_id=id)
    return list_matches(request, own, f"Matches of {tournament.name}")


def _heat_map(report: Report) -> list[tuple[str, list[Encounters | None]]]:
    """The leaders against each other, in the order of the standings. Empty before any result."""
    leaders = [row["player"] for row in report["standings"][:HEAT_MAP_SIZE]]
    met = report["head_to_head"]
    rows = [(name, [met[name].get(other) for other in leaders]) for name in leaders]
    return rows if any(any(cells) for _, cells in rows) else []
