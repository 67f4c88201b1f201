"""What a competition's page shows of its ladder: the leaders, and their ratings over time."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from players.models import VersionStatus
from players.pages.chart import Chart, chart_of
from tournaments.models import Submission
from tournaments.services.competitions.standings import LadderRow, LadderStandings

IN_THE_CHART = 6


class Bar(NamedTuple):
    """A rating and its interval, as shares of the way from the lowest shown to the highest."""

    low: float
    rating: float
    high: float


@dataclass
class LadderTable:
    board: LadderStandings
    own: LadderRow | None
    most: int | None

    @cached_property
    def lines(self) -> list[LadderRow]:
        """The leaders, and the reader's own line wherever it stands."""
        leaders = self.board.lines[: self.most]
        return [*leaders, self.own] if self.own and self.own not in leaders else leaders

    @property
    def rows(self) -> list[tuple[LadderRow, Bar | None]]:
        estimates = [line.entrant.estimate for line in self.lines]
        ratings = [each.rating for each in estimates if each]
        least, most = min(ratings, default=0) - 60, max(ratings, default=0) + 60

        def share(rating: float) -> float:
            return min(1, max(0, (rating - least) / (most - least)))

        bars = (e and Bar(share(e.low), share(e.rating), share(e.high)) for e in estimates)
        return list(zip(self.lines, bars, strict=True))

    @property
    def has_bots(self) -> bool:
        return any(line.team for line in self.board.lines)

    @cached_property
    def chart(self) -> Chart | None:
        """The reader's own bot and the best: each version's rating, from when it was handed in."""
        competition = self.board.competition
        lines = filter(None, [self.own, *self.board.lines])
        names = list(dict.fromkeys(each.player.name for each in lines if each.team))
        submissions = Submission.objects.entered_in(competition).filter(
            status=VersionStatus.READY,
            in_time_at__isnull=False,
            team__player__name__in=names[:IN_THE_CHART],
        )
        fields = ("team__player__name", "version__fingerprint", "first_at", "at")
        rated = sorted(
            (at, name, estimate.rating)
            for name, fingerprint, *times in submissions.values_list(*fields)
            if (estimate := self.board.entrant_for(name, fingerprint).estimate)
            for at in set(times)
        )
        histories = {
            name: history
            for name in names[:IN_THE_CHART]
            if (history := [(at, rating) for at, whose, rating in rated if whose == name])
        }
        until = competition.ladder.ended_at or timezone.now()
        return chart_of(histories, until) if histories else None
