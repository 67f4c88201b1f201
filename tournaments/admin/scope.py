"""What an account sees in the dashboard: an admin all of it, an organiser its own tournaments."""

from django.db.models import QuerySet

from games.models import BotFault, Match
from games.models.match import MatchQuerySet
from players.models import Account
from tournaments.models import Tournament


def visible_tournaments(account: Account) -> QuerySet[Tournament]:
    return Tournament.objects.all() if account.is_superuser else account.tournaments.all()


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
