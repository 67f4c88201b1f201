"""What a member learns of its own bot: its versions, whom it beats, and what went wrong."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from django.db.models import F, Q

from games.models import BotFault, Match
from games.services.faults import listed_for
from players.models import VersionStatus
from tournaments.models import Member, Submission
from tournaments.services.competitions.standings import LadderStandings, RatedBot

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


@dataclass
class MemberReport:
    board: LadderStandings
    member: Member

    @cached_property
    def versions(self) -> list[RatedSubmission]:
        """The latest first."""
        found = self.member.submissions.select_related("version__player")[:VERSIONS]
        return [RatedSubmission(each, self._entrant_of(each)) for each in found]

    @cached_property
    def entrant(self) -> RatedBot | None:
        """That of the version that counts."""
        line = self.board.line_of(self.member)
        return line.entrant if line else None

    @property
    def comparison(self) -> Comparison | None:
        ready = [(each.version, entrant) for each, entrant in self.versions if entrant]
        # One that was replaced before it had played will never have a rating.
        rated = [(version, entrant) for version, entrant in ready[1:] if entrant.estimate]
        if not rated:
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
        if not self.entrant or (own := self.entrant.position) is None:
            return []
        sums: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        ladder = self.board.competition.ladder
        pair_results = ladder.pair_results.filter(second__lt=len(self.board.entrants))
        for each in pair_results.filter(Q(first=own) | Q(second=own)):
            counts = [each.ahead, each.level, each.behind]
            other, counts = (
                (each.second, counts) if each.first == own else (each.first, counts[::-1])
            )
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
        if not self.member.player:
            return []
        competition = self.board.competition
        own = listed_for(self.member.account, self.member.player)
        here = own.filter(
            match__tournament_id__in=filter(None, [competition.pk, competition.final_id])
        )
        return list(here.order_by("-pk")[:FAULTS])

    @cached_property
    def matches_with_faults(self) -> int:
        """In how many ladder matches the server has had to move for the version that counts."""
        if not (self.entrant and self.member.player):
            return 0
        ladder = self.board.competition.ladder
        in_seat = (
            Q(seat=seat, **{f"match__versions__{seat}": self.entrant.version})
            for seat in range(ladder.seats)
        )
        own = self.member.player.faults.filter(
            Q(*in_seat, _connector=Q.OR), match__tournament_id=ladder.pk
        )
        return own.values("match").distinct().count()

    def _entrant_of(self, submission: Submission) -> RatedBot | None:
        version = submission.version
        if submission.status != VersionStatus.READY:
            return None
        return self.board.entrant_for(version.player.name, version.fingerprint, version.number)
