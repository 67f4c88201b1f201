"""The dashboard's first page."""

from collections import Counter
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from config.dashboard.chart import SPANS, finished_over_time
from config.monitoring.workers import queue_health
from games.models import BotFault, Job, Match, SandboxSelfTest
from games.models.match import MatchQuerySet
from games.services import sandboxes
from players.pages.common import account_of
from tournaments.admin import scope
from tournaments.admin.faults import last_line
from tournaments.admin.progress import progress_of
from tournaments.formats import EVALUATIONS
from tournaments.models import TournamentStatus as Status
from tournaments.services import missing_games
from tournaments.services.faults import VisibleFaultReasons

ROWS = 5
NEWEST_MATCHES = 2000  # how far back forced moves are looked for, as no index has them


def fill(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    account, now = account_of(request), timezone.now()
    tournaments = scope.visible_tournaments(account).order_by("-created_at")
    matches = scope.visible_matches(account)
    under_way = tournaments.filter(status__in=[Status.RUNNING, Status.PAUSED])
    faults = list(scope.visible_faults(account).order_by("-pk")[:ROWS])
    parked = Job.objects.filter(parked=True).order_by("-pk")[:ROWS] if account.is_superuser else []
    reason_of = VisibleFaultReasons(account)
    span = SPANS.get(request.GET.get("span", ""), SPANS["hour"])
    return context | {
        "competitions": scope.visible_competitions(account).filter(final=None, ended_at=None),
        "missing_games": missing_games.in_words() if account.is_superuser else [],
        "under_way": progress_of(under_way, now),
        "others": tournaments.exclude(pk__in=under_way).exclude(format__in=EVALUATIONS)[:ROWS],
        "chart": finished_over_time(account, span, now),
        "spans": list(SPANS),
        "queues": queue_health(now),
        "self_tests": SandboxSelfTest.objects.order_by("-at")[:ROWS]
        if sandboxes.is_needed()
        else None,
        "forced": [(match, _forced_players(match)) for match in _recently_forced(matches, faults)],
        "faults": [(fault, last_line(reason_of(fault))) for fault in faults],
        "parked": [(job, job.cause) for job in parked],
    }


def _recently_forced(matches: MatchQuerySet, faults: list[BotFault]) -> MatchQuerySet:
    """With those of the latest faults, as a ladder plays the newest matches in a few seconds."""
    newest = matches.order_by("-created_at").values("pk")[:NEWEST_MATCHES]
    forced = Match.objects.filter(pk__in=newest).exclude(forced=[]).order_by("-created_at")
    ids = [*forced.values_list("pk", flat=True)[:ROWS], *(fault.match_id for fault in faults)]
    found = Match.objects.filter(pk__in=ids).exclude(forced=[])
    return found.with_players().order_by("-created_at")[:ROWS]


def _forced_players(match: Match) -> list[tuple[str | None, int]]:
    """For whom the server moved, and how often. Only a replay tells whose turn it was."""
    if not match.has_rules:
        return []
    seats = (event["seat"] for event in match.history().events() if event["forced"])
    return Counter(match.player_names[seat] for seat in seats).most_common()
