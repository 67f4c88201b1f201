"""Matches finished over time, as the bars of a chart."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Q, Sum

from games.models import Match
from players.models import Account
from tournaments.admin import scope
from tournaments.models import Pace
from tournaments.services.pace import period_start


class Span(NamedTuple):
    name: str
    bars: int
    step: timedelta
    step_name: str


SPANS = {
    span.name: span
    for span in (
        Span("hour", 30, Pace.PERIOD, "2 minutes"),
        Span("day", 24, timedelta(hours=1), "hour"),
        Span("month", 30, timedelta(days=1), "day"),
    )
}


class Bar(NamedTuple):
    start: datetime
    matches: int


@dataclass(frozen=True)
class BarChart:
    span: Span
    bars: list[Bar]

    @property
    def total(self) -> int:
        return sum(bar.matches for bar in self.bars)

    @property
    def peak(self) -> int:
        return max(bar.matches for bar in self.bars)


def finished_over_time(account: Account, span: Span, now: datetime) -> BarChart:
    """The chart of the account's tournaments' matches. An admin's has single matches too."""
    latest = period_start(now, span.step)
    starts = [latest - back * span.step for back in reversed(range(span.bars))]
    pace = Pace.objects.filter(
        tournament__in=scope.visible_with_ladders(account), start__gte=starts[0]
    )
    finished = list(pace.values_list("start").annotate(Sum("matches")))
    if account.is_superuser:
        finished += _single_matches(starts, span.step)
    counts: Counter[datetime] = Counter()
    for moment, matches in finished:
        counts[period_start(moment, span.step)] += matches
    return BarChart(span, [Bar(start, counts[start]) for start in starts])


def _single_matches(starts: list[datetime], step: timedelta) -> Iterator[tuple[datetime, int]]:
    ended = Match.objects.filter(tournament_id=None, ended_at__gte=starts[0], result__isnull=False)
    # Each bar is a comparison, since on SQLite truncating a time calls Python for every row.
    counts = ended.aggregate(
        **{
            f"bar_{n}": Count("pk", filter=Q(ended_at__gte=start, ended_at__lt=start + step))
            for n, start in enumerate(starts)
        }
    )
    return zip(starts, counts.values(), strict=True)
