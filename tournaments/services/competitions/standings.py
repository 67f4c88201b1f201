"""A ladder's entrants with their ratings, and the leaderboard that follows from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.engine.ranking import places
from players.models import Player
from tournaments.formats.estimate import ANCHOR, ANCHOR_RATING, Estimate
from tournaments.models import Competition, Member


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


class LadderRow(NamedTuple):
    """A line of the leaderboard."""

    rank: int | None
    player: Player
    version: int | None
    fingerprint: str
    entrant: RatedBot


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
        for entrant, (matches, seconds, estimate) in zip(self.entrants, saved, strict=False):
            entrant.matches, entrant.seconds = matches, seconds
            entrant.estimate = estimate and Estimate(*estimate)

    def entrant_for(
        self, player: str, fingerprint: str = "", version: int | None = None
    ) -> RatedBot:
        return self._by_code.get((player, fingerprint)) or RatedBot(None, player, version)

    @cached_property
    def members(self) -> list[Member]:
        members = self.competition.members.with_versions().select_related("player", "account")
        return list(members.order_by("pk"))

    @cached_property
    def lines(self) -> list[LadderRow]:
        """The versions that count and the house bots: the best first, and the unrated last."""
        found = [(player, None, "") for player in self.house_bots]
        lines = [
            LadderRow(
                None,
                player,
                version,
                fingerprint,
                self.entrant_for(player.name, fingerprint, version),
            )
            for player, version, fingerprint in (
                *found,
                *(
                    (m.player, m.version, m.fingerprint)
                    for m in self.members
                    if m.player and m.fingerprint
                ),
            )
        ]
        lines.sort(key=lambda line: line.player.name)
        for line in lines:
            if line.player.name == ANCHOR and not line.entrant.estimate:
                line.entrant.estimate = Estimate(ANCHOR_RATING, 0, 0)
        rated = [(-e.rating, line) for line in lines if (e := line.entrant.estimate)]
        rated.sort(key=lambda each: each[0])
        ranks = places([key for key, _ in rated])
        return [
            *(line._replace(rank=rank) for rank, (_, line) in zip(ranks, rated, strict=True)),
            *(line for line in lines if not line.entrant.estimate),
        ]

    @cached_property
    def house_bots(self) -> list[Player]:
        """Those that the ladder began with. One that an upgrade brings changes no leaderboard."""
        entered = {entrant.player for entrant in self.entrants}
        house = Player.objects.filter(owner=None)
        return [player for player in house if player.name in entered or not entered]

    def line_of(self, member: Member) -> LadderRow | None:
        return next((line for line in self.lines if line.player.pk == member.player_id), None)

    def store(self) -> None:
        """Write the entrants' figures for a locked competition."""
        scoreboard = self.competition.ladder.scoreboard
        rows = [[each.matches, round(each.seconds, 3), each.estimate] for each in self.entrants]
        scoreboard.state, scoreboard.revision = {"entrants": rows}, scoreboard.revision + 1
        scoreboard.save(update_fields=["state", "revision"])
