from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from unfold.paginator import InfinitePaginator

from games.engine.shuffle import seed_hash
from games.models import Match, Seat
from games.models.match import MatchQuerySet
from games.services import matches
from games.templatetags.matches import lineup
from players.admin.base import Button, ServiceAdmin
from players.admin.display import badge, link, settings_in_words
from players.models import Account, Player
from players.pages.common import account_of
from tournaments.admin.scope import (
    CompetitionFilter,
    dashboard_url,
    players_matching,
    search_words,
    students_matching,
    visible_matches,
)
from tournaments.models import Tournament


class TroubleFilter(admin.SimpleListFilter):
    title = parameter_name = "trouble"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("forced", "With forced moves"), ("forfeits", "With a forfeit")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Match]) -> QuerySet[Match]:
        column = self.value()
        return queryset.exclude(**{column: []}) if column in ("forced", "forfeits") else queryset


class MatchAdmin(ServiceAdmin):
    for_organisers = True
    list_display = ("seated", "game", "state", "winner", "turn", "tournament", "created_at")
    list_filter = (CompetitionFilter, "status", "game", TroubleFilter, "created_at")
    link_filters = ("tournament_id",)
    search_fields = ("id",)
    search_help_text = "Player, student, tournament or match id"
    ordering = ("-created_at",)
    paginator = InfinitePaginator  # counting millions of matches would be most of the page's time
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    detail_template = "admin/dashboard/match.html"
    buttons = (
        Button(
            "cancel",
            question="Cancel this match?",
            consequence="It ends with no result, and cannot be taken up again.",
            confirm="Cancel the match",
        ),
    )

    def visible_to(self, account: Account) -> QuerySet[Match]:
        name = Tournament.with_ladders.filter(pk=OuterRef("tournament_id")).values("name")
        rows = visible_matches(account).with_players().defer("seed", "snapshot", "moves")
        return rows.annotate(tournament_name=Subquery(name))

    def get_search_results(
        self, request: HttpRequest, queryset: MatchQuerySet, search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        account = account_of(request)
        return queryset.filter(*(_fitting(account, w) for w in search_words(search_term))), False

    @admin.display(description="Players")
    def seated(self, match: Match) -> str:
        return " · ".join(name or "(open seat)" for name in match.player_names)

    @admin.display(description="Status", ordering="status")
    def state(self, match: Match) -> str:
        return badge("paused" if match.paused and not match.is_over else match.status)

    @admin.display
    def winner(self, match: Match) -> str | None:
        placings = lineup(match)
        best = [str(each) for each in placings if each.place == placings[0].place]
        how = " (by forfeit)" if match.end_reason == "forfeit" else ""
        return ", ".join(best) + how if match.result else None

    @admin.display
    def tournament(self, match: Any) -> str | None:
        if match.tournament_id is None:
            return None
        return link(dashboard_url(match.tournament_id, match.in_ladder), match.tournament_name)

    def facts(self, row: Match) -> dict[str, object]:
        return {
            "Id": row.pk,
            "Status": self.state(row),
            "Tournament": self.tournament(row),
            "Game": row.get_game_display(),
            **settings_in_words(row.options),
            "Moves made": row.turn,
            "To move": row.mover,
            "Deadline": row.deadline,
            "Forced turns": ", ".join(map(str, row.forced)),
            "Created": row.created_at,
            "Ended": row.ended_at,
            "Why it ended": row.end_reason.replace("_", " "),
            "Seed": "Sealed" if row.sealed else row.seed,
            "Seed hash": seed_hash(row.seed),
        }

    def detail_context(self, request: HttpRequest, row: Match) -> dict[str, Any]:
        return {"title": self.seated(row), "placings": lineup(row)}

    def cancel(self, request: HttpRequest, match: Match) -> str:
        matches.cancel(account_of(request), match.pk)
        return "Cancelled the match."


def _fitting(account: Account, word: str) -> Q:
    """A whole name or username means that player alone. Any other word may be part of a name."""
    seats = Seat.objects.filter(player__in=players_matching(account, word))
    seated, students = Q(pk__in=seats.values("match")), students_matching(account, word)
    if Player.objects.filter(name=word.lower()) or students.filter(account__username__iexact=word):
        return seated
    named = Tournament.with_ladders.filter(name__icontains=word)
    return seated | Q(pk__istartswith=word) | Q(tournament_id__in=named.values("pk"))
