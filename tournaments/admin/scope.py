"""What an account sees in the dashboard: an admin all of it, an organiser its own tournaments."""

from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from games.models import BotFault, Match
from games.models.match import MatchQuerySet
from players.models import Account
from tournaments.models import Competition, Tournament


def visible_tournaments(account: Account) -> QuerySet[Tournament]:
    return visible_with_ladders(account).filter(is_ladder=False)


def visible_with_ladders(account: Account) -> QuerySet[Tournament]:
    tournaments = Tournament.with_ladders.all()
    return tournaments if account.is_superuser else tournaments.filter(organiser=account)


def visible_competitions(account: Account) -> QuerySet[Competition]:
    competitions = Competition.objects.select_related("final")
    return competitions if account.is_superuser else competitions.filter(ladder__organiser=account)


def dashboard_url(tournament_id: UUID, is_ladder: bool) -> str:
    """A ladder is shown on its competition's page."""
    model = "competition" if is_ladder else "tournament"
    return reverse(f"admin:tournaments_{model}_change", args=[tournament_id])


def visible_matches(account: Account) -> MatchQuerySet:
    if account.is_superuser:
        return Match.objects.all()
    return Match.objects.filter(tournament_id__in=account.tournaments.values("pk"))


def visible_faults(account: Account) -> QuerySet[BotFault]:
    faults = BotFault.objects.select_related("player", "match").defer(
        "match__seed", "match__snapshot", "match__moves"
    )
    if account.is_superuser:
        return faults
    return faults.filter(match__tournament_id__in=account.tournaments.values("pk"))
