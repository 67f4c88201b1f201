from functools import cache
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.engine.shuffle import seed_hash
from games.pages.listing import newest_matches, page_of
from players.pages.common import caller_of
from tournaments.models import EntryStatus, Tournament
from tournaments.pages import taking_part
from tournaments.pages.heat_map import heat_map_of
from tournaments.pages.rounds import rounds_of

LATEST_MATCHES = 8
TABLES_SHOWN = 16


def all_tournaments(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Tournament.objects.listed().order_by("-created_at", "pk"))
    return render(request, "tournaments/tournaments.html", {"page_obj": page})


def show(request: HttpRequest, id: UUID) -> HttpResponse:
    tournaments = Tournament.objects.select_related("organiser", "scoreboard", "parent__ladder")
    tournament = get_object_or_404(tournaments.defer("scoreboard__state"), pk=id)
    tables_shown = None if "every-table" in request.GET else TABLES_SHOWN
    # The template caches its results by the scoreboard's revision, and only then calls these.
    standings = cache(tournament.standings)
    context = {
        "tournament": tournament,
        "seed_hash": seed_hash(tournament.seed),
        "standings": standings,
        "state": lambda: tournament.state,
        "verdicts": cache(lambda: tournament.state.verdicts()),
        "heat_map": cache(lambda: heat_map_of(tournament.state, standings())),
        "rounds": cache(lambda: rounds_of(tournament.state, tables_shown)),
        "tables_shown": tables_shown,
        "disqualified": cache(lambda: tournament.names_of(EntryStatus.DISQUALIFIED)),
        "matches": newest_matches().filter(tournament_id=id)[:LATEST_MATCHES],
    }
    if (account := caller_of(request).account) and not (tournament.is_over or tournament.parent):
        context |= taking_part.context_of(tournament, account)
    return render(request, "tournaments/tournament.html", context)
