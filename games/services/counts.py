"""How many matches there are, without reading those that have ended."""

from collections import Counter
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Sum

from games.models import EndedCount, Match
from players.common.statements import insert_rows


def by_game_and_status() -> list[tuple[str, str, int]]:
    unfinished = Match.objects.unfinished().values_list("game", "status").annotate(Count("pk"))
    return [*unfinished, *EndedCount.objects.values_list("game", "status").annotate(Sum("matches"))]


def add_ended(matches: Iterable[Match]) -> None:
    _insert(Counter((match.game, match.status) for match in matches))


def subtract_deleted(matches: Iterable[Match]) -> None:
    totals: Counter[tuple[str, str]] = Counter()
    totals.subtract((match.game, match.status) for match in matches)
    _insert(totals)


def fold() -> None:
    """Replace the rows with one for each game and status."""
    if EndedCount.objects.count() == EndedCount.objects.values("game", "status").distinct().count():
        return
    with transaction.atomic():
        rows = list(EndedCount.objects.select_for_update().order_by("pk")[:10_000])
        totals: Counter[tuple[str, str]] = Counter()
        for row in rows:
            totals[row.game, row.status] += row.matches
        EndedCount.objects.filter(pk__in=[row.pk for row in rows]).delete()
        _insert(totals)


def _insert(totals: Counter[tuple[str, str]]) -> None:
    insert_rows(
        [EndedCount(game=game, status=status, matches=n) for (game, status), n in totals.items()]
    )
