"""What a competition's page shows of its ladder: the leaders, and their ratings over time."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.safestring import SafeString

from players.models import VersionStatus
from players.pages.chart import Chart, chart_of
from tournaments.formats.estimate import Estimate
from tournaments.models import Submission
from tournaments.pages.competitions.rows import render_rows
from tournaments.services.competitions.snapshots import Snapshot
from tournaments.services.competitions.standings import LadderRow, LadderStandings

IN_THE_CHART = 6


class Bar(NamedTuple):
    """A rating and its interval, as shares of the way from the lowest rating to the highest."""

    low: float
    rating: float
    high: float


@dataclass
class LadderTable:
    snapshot: Snapshot
    own: LadderRow | None
    most: int | None

    @property
    def board(self) -> LadderStandings:
        return self.snapshot.board

    @cached_property
    def lines(self) -> dict[str, LadderRow]:
        """By player: the leaders, and the reader's own line wherever it stands."""
        shown = filter(None, [*self.board.lines[: self.most], self.own])
        return {line.player.name: line for line in shown}

    @property
    def is_shortened(self) -> bool:
        return len(self.lines) < len(self.board.lines)

    def rows(self) -> SafeString:
        def context_of(player: str) -> dict[str, object]:
            line = self.lines[player]
            return {"line": line, "bar": line.entrant.estimate and self._bar(line.entrant.estimate)}

        own = self.own.player.name if self.own else None
        template = "competitions/ladder_row.html"
        return render_rows(self.snapshot, template, context_of, list(self.lines), own)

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

    def _bar(self, estimate: Estimate) -> Bar:
        least, most = self._scale
        ends = (estimate.low, estimate.rating, estimate.high)
        return Bar(*(min(1, max(0, (each - least) / (most - least))) for each in ends))

    @cached_property
    def _scale(self) -> tuple[float, float]:
        """It covers the whole ladder, so that a row is the same for every reader."""
        ratings = [each.rating for line in self.board.lines if (each := line.entrant.estimate)]
        return min(ratings) - 60, max(ratings) + 60
