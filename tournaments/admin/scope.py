"""What an account sees in the dashboard: an admin all of it, and others what they run."""

import re
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from games.models import BotFault, Match, Seat
from games.models.match import MatchQuerySet
from players.models import Account, Player
from players.pages.common import account_of
from tournaments.models import Competition, Member, Tournament
from tournaments.services.competitions.access import tournaments_of

COMPETITIONS_OFFERED = 20
MOST_SEARCH_WORDS = 10


def visible_tournaments(account: Account) -> QuerySet[Tournament]:
    return visible_with_ladders(account).filter(is_ladder=False)


def visible_with_ladders(account: Account) -> QuerySet[Tournament]:
    if account.is_superuser:
        return Tournament.with_ladders.all()
    as_staff = tournaments_of(account.assisting.values("pk"))
    return Tournament.with_ladders.filter(Q(organiser=account) | Q(pk__in=as_staff))


def visible_competitions(account: Account) -> QuerySet[Competition]:
    found = Competition.objects if account.is_superuser else Competition.objects.run_by(account)
    return found.select_related("final")


def dashboard_url(tournament_id: UUID, is_ladder: bool) -> str:
    """A ladder is shown on its competition's page."""
    model = "competition" if is_ladder else "tournament"
    return reverse(f"admin:tournaments_{model}_change", args=[tournament_id])


def visible_matches(account: Account) -> MatchQuerySet:
    if account.is_superuser:
        return Match.objects.all()
    return Match.objects.filter(tournament_id__in=visible_with_ladders(account).values("pk"))


def visible_faults(account: Account) -> QuerySet[BotFault]:
    faults = BotFault.objects.select_related("player", "match").defer(
        "match__seed", "match__snapshot", "match__moves"
    )
    if account.is_superuser:
        return faults
    return faults.filter(match__tournament_id__in=visible_with_ladders(account).values("pk"))


def search_words(search_term: str) -> list[str]:
    return search_term.replace("\0", "").split()[:MOST_SEARCH_WORDS]


def students_matching(account: Account, word: str) -> QuerySet[Member]:
    """By username and, only in the competitions that the account runs, by real name or id.

    A whole username means that student alone.
    """
    members = Member.objects.filter(competition__in=visible_competitions(account).values("pk"))
    if (exactly := members.filter(account__username__iexact=word)).exists():
        return exactly
    private = Q(real_name__icontains=word) | Q(student_id__icontains=word)
    is_own = Q(competition__in=Competition.objects.run_by(account))
    return members.filter(Q(account__username__icontains=word) | (is_own & private))


def players_matching(account: Account, word: str) -> list[int]:
    """The ids of the players with the word in their name, and of the matching students' players.

    A whole name or username leaves out those that only contain it.
    """
    students = students_matching(account, word)
    exactly = students.filter(account__username__iexact=word)
    players = Player.objects.filter(Q(name=word.lower()) | Q(pk__in=exactly.values("team__player")))
    if not (players.exists() or exactly.exists()):
        partly = Q(name__icontains=word) | Q(pk__in=students.values("team__player"))
        players = Player.objects.filter(partly)
    return list(players.values_list("pk", flat=True))


class CompetitionFilter(admin.SimpleListFilter):
    """Narrows a list to one competition: its ladder, its final and its evaluations."""

    title = parameter_name = "competition"
    tournament_field = "tournament_id"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        found = visible_competitions(account_of(request)).order_by("-created_at")
        offered = [*found[:COMPETITIONS_OFFERED], *found.filter(pk__in=self._chosen())]
        return [(str(each.pk), str(each)) for each in dict.fromkeys(offered)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(**{f"{self.tournament_field}__in": tournaments_of(self._chosen())})

    def _chosen(self) -> list[UUID]:
        try:
            return [UUID(self.value() or "")]
        except ValueError:
            return []


class FaultVersionFilter(admin.SimpleListFilter):
    """Narrows a list of faults to one version of the bots. It is shown only if a link sets it."""

    title = parameter_name = "version"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        number = self.value() or ""
        return [(number, f"Version {number}")] if re.fullmatch("[0-9]{1,9}", number) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[BotFault]) -> QuerySet[BotFault]:
        seat = Seat.objects.filter(match=OuterRef("match"), number=OuterRef("seat"))
        return queryset.filter(Exists(seat.with_version(int(self.value() or 0))))
