"""A competition's results: from its final, its baselines and its late entries."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from django.db.models import Q

from tournaments.formats import BASELINE, LATE_ENTRY
from tournaments.models import Competition, EntryStatus, Team, Tournament, TournamentStatus
from tournaments.services import caching
from tournaments.standings.pairs import BaselineScore
from tournaments.standings.shapes import Standing


class TeamResult(NamedTuple):
    """How the version that counts for a team has done after the deadline."""

    standing: Standing | None
    """Its row in the final or, for a late entry, in its evaluation against the finalists."""
    is_late: bool
    is_disqualified: bool
    baselines: dict[str, BaselineScore]
    status: str
    """That of its tournaments, or `not started`."""

    @property
    def rank(self) -> int | None:
        """A late entry has none, as it would change the ranks of the others."""
        return self.standing["rank"] if self.standing and not self.is_late else None


class _Summary(NamedTuple):
    """What is needed of one tournament."""

    first: str
    """The baseline or the late entry, in an evaluation."""
    versions: dict[str, int]
    rows: dict[str, Standing]
    disqualified: list[str]


class Results:
    """With `teams`, it reads no other team's late entry."""

    def __init__(self, competition: Competition, teams: Sequence[Team] | None = None) -> None:
        self.competition, self._teams = competition, teams

    @cached_property
    def final_standings(self) -> dict[str, Standing]:
        """By player, the best first. Empty until the final has begun."""
        return next(
            (summary.rows for each, summary in self._summaries.items() if each.is_final), {}
        )

    def of(self, team: Team) -> TeamResult:
        name = team.player.name if team.player else ""
        own = {
            each: summary
            for each, summary in self._summaries.items()
            if each.late_team_id in (None, team.pk) and name in summary.versions
        }
        counted = {each: own[each] for each in own if own[each].versions[name] == team.version}
        ranking = next((each for each in counted if each.format != BASELINE), None)
        is_late = team.version != team.ladder_version or any(each.late_team_id for each in counted)
        is_disqualified = any(name in own[each].disqualified for each in own)
        standing = counted[ranking].rows.get(name) if ranking and not is_disqualified else None
        if standing and ranking and ranking.format == LATE_ENTRY:
            standing = self._comparable(standing, counted[ranking])
        baselines = {
            summary.first: BaselineScore(row["matches"], row["score"], row["low"], row["high"])
            for each, summary in counted.items()
            if each.format == BASELINE and not is_disqualified and (row := summary.rows.get(name))
        }
        status = _status(list(counted) if is_late else self._on_time)
        return TeamResult(standing, is_late, is_disqualified, baselines, status)

    def _comparable(self, row: Standing, late_entry: _Summary) -> Standing:
        """A late entry's row, with the score that an equal finalist would have.

        A finalist meets all finalists but itself, against which it would score a half.
        """
        size = len(late_entry.rows) - 1
        row = {**row, "raw_score": row["score"]}
        for name in ("score", "low", "high"):
            value = row[name]
            if value is not None and size > 1 and row["player"] not in self.final_standings:
                row[name] = min(1.0, max(0.0, (size * value - 0.5) / (size - 1)))
        return row

    @cached_property
    def _on_time(self) -> list[Tournament]:
        return [each for each in self._summaries if not each.late_team_id]

    @cached_property
    def _summaries(self) -> dict[Tournament, _Summary]:
        """A whole class reads them often, so they are cached until their scoreboards change."""
        found = caching.with_revision(self.competition.tournaments.order_by("created_at"))
        if self._teams is not None:
            found = found.filter(Q(late_team=None) | Q(late_team__in=self._teams))
        return {
            each: caching.per_revision(each, "summary", partial(_summary_of, each))
            for each in found
        }


def _summary_of(tournament: Tournament) -> _Summary:
    return _Summary(
        tournament.players[0].name,
        tournament.versions,
        {row["player"]: row for row in tournament.standings()},
        tournament.names_of(EntryStatus.DISQUALIFIED),
    )


def _status(tournaments: list[Tournament]) -> str:
    """`finished` only if all of them are."""
    statuses = [each.status for each in tournaments] or ["not started"]
    return next((each for each in statuses if each != TournamentStatus.FINISHED), statuses[0])
