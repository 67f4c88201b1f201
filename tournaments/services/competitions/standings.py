"""A ladder's entrants with their ratings, and the leaderboard that follows from them."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.engine.ranking import places
from games.services import bots
from players.models import Player
from tournaments.formats.estimate import ANCHOR, ANCHOR_RATING, Estimate
from tournaments.models import Competition, Team
from tournaments.services.competitions import baselines
from tournaments.standings.pairs import WinDrawLoss


@dataclass(slots=True)
class RatedBot:
    """A house bot, or one piece of a player's code, however often that was handed in."""

    position: int | None
    """In the order of entry. None until the ladder has taken it in."""
    player: str
    version: int | None
    """The one that its matches name."""
    matches: int = 0
    seconds: float = 0
    """How long it has thought in them."""
    estimate: Estimate | None = None
    faulty_matches: int = 0
    """In how many of them the server had to move for it."""

    @property
    def seconds_a_match(self) -> float | None:
        return self.seconds / self.matches if self.matches else None


class LadderRow(NamedTuple):
    """A line of the leaderboard."""

    rank: int | None
    player: Player
    version: int | None
    fingerprint: str
    entrant: RatedBot
    team: Team | None = None
    """None for a house bot or a baseline."""
    is_baseline: bool = False


class LadderStandings:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        # The scoreboard is read first, as entries are only ever added.
        saved = competition.ladder.scoreboard.state.get("entrants", [])
        entries = competition.ladder.entries.order_by("pk")
        rows = list(entries.values_list("player__name", "fingerprint", "version"))
        self.entrants = [
            RatedBot(n, player, version) for n, (player, _, version) in enumerate(rows)
        ]
        self._by_code = dict(zip((row[:2] for row in rows), self.entrants, strict=True))
        for entrant, row in zip(self.entrants, saved, strict=False):
            entrant.matches, entrant.seconds, estimate, entrant.faulty_matches = row
            entrant.estimate = estimate and Estimate(*estimate)

    def entrant_for(
        self, player: str, fingerprint: str = "", version: int | None = None
    ) -> RatedBot:
        return self._by_code.get((player, fingerprint)) or RatedBot(None, player, version)

    @cached_property
    def teams(self) -> list[Team]:
        return list(self.competition.teams.with_versions().select_related("player").order_by("pk"))

    @cached_property
    def baselines(self) -> list[Player]:
        return baselines.of(self.competition)

    @cached_property
    def lines(self) -> list[LadderRow]:
        """The bots that play now: the best first, and the unrated last. Baselines have no rank."""
        lines = sorted(self._unranked_lines(), key=lambda line: line.player.name)
        for line in lines:
            if line.player.name == ANCHOR and not line.entrant.estimate:
                line.entrant.estimate = Estimate(ANCHOR_RATING, 0, 0)
        keys = {line.player: -e.rating for line in lines if (e := line.entrant.estimate)}
        ranked = {player: key for player, key in keys.items() if player not in self.baselines}
        ranks = dict(zip(ranked, places(list(ranked.values())), strict=True))
        lines.sort(key=lambda line: keys.get(line.player, math.inf))
        return [line._replace(rank=ranks.get(line.player)) for line in lines]

    @cached_property
    def house_bots(self) -> list[Player]:
        """Those that the ladder began with. One that an upgrade brings changes no leaderboard."""
        entered = {entrant.player for entrant in self.entrants}
        if entered:
            return [player for player in bots.house_bots() if player.name in entered]
        ladder = self.competition.ladder
        return bots.house_bots(ladder.rules) if ladder.has_rules else []

    def line_of(self, team: Team) -> LadderRow | None:
        return self._lines_by_team.get(team)

    def meetings(self, positions: Collection[int]) -> dict[tuple[int, int], WinDrawLoss]:
        """By each of these entrants and its opponent, how the entrant has fared."""
        results = self.competition.ladder.pair_results.values_list(
            "first", "second", "ahead", "level", "behind"
        )
        # Each half of the union uses an index. With an OR, SQLite would read the whole ladder.
        rows = results.filter(first__in=positions).union(results.filter(second__in=positions))
        found = {}
        for first, second, ahead, level, behind in rows:
            if second < len(self.entrants):
                found[first, second] = WinDrawLoss(ahead, level, behind)
                found[second, first] = WinDrawLoss(behind, level, ahead)
        return found

    def store(self) -> None:
        """Write the entrants' figures for a locked competition."""
        scoreboard = self.competition.ladder.scoreboard
        rows = [
            [each.matches, round(each.seconds, 3), each.estimate, each.faulty_matches]
            for each in self.entrants
        ]
        scoreboard.state, scoreboard.revision = {"entrants": rows}, scoreboard.revision + 1
        scoreboard.save(update_fields=["state", "revision"])

    @cached_property
    def _lines_by_team(self) -> dict[Team, LadderRow]:
        return {line.team: line for line in self.lines if line.team}

    def _unranked_lines(self) -> Iterator[LadderRow]:
        for player in self.house_bots:
            if player not in self.baselines:
                yield self._line(player)
        for player in self.baselines:
            if baselines.can_play(self.competition, player):
                active = player.versions.filter(number=player.version or 0)
                code = active.values_list("number", "fingerprint").first() or (None, "")
                yield self._line(player, *code)._replace(is_baseline=True)
        for team in self.teams:
            if team.player and team.fingerprint:
                line = self._line(team.player, team.ladder_version, team.fingerprint)
                yield line._replace(team=team)

    def _line(self, player: Player, version: int | None = None, fingerprint: str = "") -> LadderRow:
        entrant = self.entrant_for(player.name, fingerprint, version)
        return LadderRow(None, player, version, fingerprint, entrant)
