"""What a member learns of its own bot: its versions, whom it beats, and what went wrong."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from django.db.models import F, Q

from games.models import BotFault, Match
from players.models import VersionStatus
from tournaments.models import Member, Submission, Team
from tournaments.services import faults
from tournaments.services.competitions.results import Results, TeamResult
from tournaments.services.competitions.standings import LadderStandings, RatedBot
from tournaments.standings.pairs import BaselineScore, WinDrawLoss

VERSIONS, LOSSES, FAULTS = 30, 8, 5
NEWEST_MATCHES = 200
"""How far back losses are looked for."""


class RatedSubmission(NamedTuple):
    submission: Submission
    entrant: RatedBot | None
    """None unless it is ready."""


class Comparison(NamedTuple):
    """The version that counts, beside the last rated one before it."""

    previous: int
    verdict: Literal["better", "worse", "undecided", "same_code"]
    gain: float | None = None
    margin: float | None = None


class Opponent(NamedTuple):
    """How often the member's bot finished ahead of, level with and behind any of its versions."""

    player: str
    ahead: int
    level: int
    behind: int

    @property
    def score(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


class BaselineRow(NamedTuple):
    player: str
    result: BaselineScore
    is_final: bool


@dataclass
class MemberReport:
    board: LadderStandings
    member: Member

    @property
    def team(self) -> Team:
        return self.member.team

    @property
    def team_code(self) -> str | None:
        return self.team.code if self.board.competition.team_size > 1 else None

    @cached_property
    def teammates(self) -> list[Member]:
        others = self.team.members.exclude(pk=self.member.pk)
        return list(others.filter(account__is_erased=False).select_related("account"))

    @cached_property
    def results(self) -> Results:
        return Results(self.board.competition, [self.team])

    @cached_property
    def result(self) -> TeamResult:
        return self.results.of(self.team)

    @cached_property
    def baselines(self) -> list[BaselineRow]:
        """From the final once that has measured the bot, and until then from the ladder."""
        positions = {e.player: n for e in self.board.lines if (n := e.entrant.position) is not None}
        seats, rows = self.board.competition.ladder.seats, []
        for player in self.board.baselines:
            if final := self.result.baselines.get(player.name):
                rows.append(BaselineRow(player.name, final, is_final=True))
            else:
                meetings = self._meetings.get(positions.get(player, -1), WinDrawLoss())
                rows.append(BaselineRow(player.name, meetings.as_score(seats), is_final=False))
        return rows

    @cached_property
    def versions(self) -> list[RatedSubmission]:
        """The latest first."""
        found = self.team.submissions.select_related("version__player", "version__author")[
            :VERSIONS
        ]
        return [RatedSubmission(each, self._entrant_of(each)) for each in found]

    @cached_property
    def entrant(self) -> RatedBot | None:
        """That of the version that counts. A late one has none."""
        line = self.board.line_of(self.team)
        return line.entrant if line and line.version == self.team.version else None

    @property
    def comparison(self) -> Comparison | None:
        ready = [(each.version, entrant) for each, entrant in self.versions if entrant]
        # One that was replaced before it had played will never have a rating.
        rated = [(version, entrant) for version, entrant in ready[1:] if entrant.estimate]
        if not (rated and self.entrant):
            return None
        (version, latest), (previous, before) = ready[0], rated[0]
        if version.fingerprint == previous.fingerprint:
            return Comparison(previous.number, "same_code")
        if not (latest.estimate and before.estimate):
            return Comparison(previous.number, "undecided")
        gain = round(latest.estimate.rating - before.estimate.rating, 1)
        # This errs on the wide side, as both margins include the doubt about the anchor.
        margin = round(math.hypot(latest.estimate.margin, before.estimate.margin), 1)
        if abs(gain) <= margin:
            return Comparison(previous.number, "undecided", gain, margin)
        return Comparison(previous.number, "better" if gain > 0 else "worse", gain, margin)

    @cached_property
    def opponents(self) -> list[Opponent]:
        """The hardest first."""
        sums: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        for other, counts in self._meetings.items():
            name = self.board.entrants[other].player
            sums[name] = [so_far + more for so_far, more in zip(sums[name], counts, strict=True)]
        found = (Opponent(name, *counts) for name, counts in sums.items())
        return sorted(found, key=lambda each: (each.score, each.player))

    @cached_property
    def losses(self) -> list[Match]:
        """The newest ladder matches that the version that counts has lost."""
        if not self.entrant:
            return []
        player, version = self.entrant.player, self.entrant.version
        in_seat = (
            Q(own_seat=seat, **{f"versions__{seat}": version})
            for seat in range(self.board.competition.ladder.seats)
        )
        own = Match.objects.seating(player).filter(tournament_id=self.board.competition.pk)
        played = own.annotate(own_seat=F("seats__number")).filter(Q(*in_seat, _connector=Q.OR))
        newest = played.values_list("pk", "own_seat", "result")[:NEWEST_MATCHES]
        lost = [pk for pk, seat, result in newest if result and result["places"][seat] > 1]
        matches = Match.objects.filter(pk__in=lost[:LOSSES]).defer("seed", "snapshot", "moves")
        return list(matches.with_players().order_by("-created_at"))

    @cached_property
    def faults(self) -> list[BotFault]:
        """The newest, of any version, on the ladder or in the final."""
        own = faults.in_competitions([self.board.competition.pk]).filter(player=self.team.player)
        return list(own.order_by("-pk")[:FAULTS]) if self.team.player else []

    @cached_property
    def _meetings(self) -> dict[int, WinDrawLoss]:
        """Those of the version that counts, by opponent."""
        if not self.entrant or (own := self.entrant.position) is None:
            return {}
        found = self.board.meetings([own]).items()
        return {other: meetings for (one, other), meetings in found if one == own}

    def _entrant_of(self, submission: Submission) -> RatedBot | None:
        version = submission.version
        if submission.status != VersionStatus.READY:
            return None
        return self.board.entrant_for(version.player.name, version.fingerprint, version.number)
