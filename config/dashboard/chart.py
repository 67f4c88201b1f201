"""Matches finished over time, as the bars of a chart."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Q

from games.models import MatchStatus
from games.models.match import MatchQuerySet


class Span(NamedTuple):
    name: str
    bars: int
    step: timedelta
    step_name: str
    time_format: str


SPANS = {
    span.name: span
    for span in (
        Span("hour", 30, timedelta(minutes=2), "2 minutes", "H:i"),
        Span("day", 24, timedelta(hours=1), "hour", "H:i"),
        Span("month", 30, timedelta(days=1), "day", "j M"),
    )
}


class Bar(NamedTuple):
    start: datetime
    matches: int


@dataclass(frozen=True)
class Chart:
    span: Span
    bars: list[Bar]

    @property
    def total(self) -> int:
        return sum(bar.matches for bar in self.bars)

    @property
    def peak(self) -> int:
        return max(bar.matches for bar in self.bars)


def finished_over_time(matches: MatchQuerySet, span: Span, now: datetime) -> Chart:
    latest = now - (now - datetime.fromtimestamp(0, UTC)) % span.step
    starts = [latest - back * span.step for back in reversed(range(span.bars))]
    # Comparisons, since on SQLite truncating a time would call Python for every row.
    counts = matches.filter(status=MatchStatus.FINISHED, ended_at__gte=starts[0]).aggregate(
        **{
            f"bar_{n}": Count("pk", filter=Q(ended_at__gte=start, ended_at__lt=start + span.step))
            for n, start in enumerate(starts)
        }
    )
    return Chart(span, [Bar(start, counts[f"bar_{n}"]) for n, start in enumerate(starts)])
