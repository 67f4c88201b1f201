"""How long a final can take, and how many matches it gives each bot if all use their whole time."""

import math
from dataclasses import dataclass
from functools import cached_property

from games.bots.autoplay import BotMatch
from games.bots.bot import EMPTY_BANK_SECONDS
from games.bots.house import built_ins_for
from games.bots.house.careful import careful_bot
from games.engine.referee import Referee
from games.engine.scoring import Z_95
from games.services import sandboxes
from tournaments.formats.final import Final
from tournaments.models import Competition
from tournaments.services.competitions import finals
from tournaments.services.competitions.standings import LadderRow

SAMPLE_MATCHES, MOST_SAMPLE_MOVES = 10, 2000


@dataclass
class Forecast:
    """For a competition, which need not be stored, with this many bots."""

    competition: Competition
    bots: int
    baselines: int = 0

    @cached_property
    def final(self) -> Final:
        house = built_ins_for(self.competition.ladder.rules)
        return finals.final_for(self.competition, self.bots, len(house))

    @cached_property
    def workers(self) -> int:
        return sandboxes.parallel_matches()

    @cached_property
    def worst_match_seconds(self) -> float:
        """What one seat takes for a match of usual length, if it uses all the time that it may."""
        ladder, moves = self.competition.ladder, self._moves_of_a_seat()
        without_bank = moves * ladder.seconds_for_a_move
        if ladder.match_seconds is None:
            return without_bank
        return min(without_bank, ladder.match_seconds + moves * EMPTY_BANK_SECONDS)

    @property
    def worst_seconds(self) -> float:
        """How long the whole schedule would take."""
        return self._seconds_for(self.final) + self.baselines * self._worst_baseline_seconds

    @property
    def worst_round_seconds(self) -> float:
        return self._seconds_for(self.final.with_rotations(1))

    @property
    def fewest_matches_each(self) -> int:
        if not (minutes := self.competition.final_minutes):
            return self.final.matches_each
        # The final and the baselines share the time equally, until the baselines are played.
        for_a_baseline = min(self._worst_baseline_seconds, 60 * minutes / (1 + self.baselines))
        rounds = int((60 * minutes - self.baselines * for_a_baseline) / self.worst_round_seconds)
        return self.final.with_rotations(
            max(1, min(rounds, self.final.plan.rotations))
        ).matches_each

    @property
    def margin(self) -> float:
        """Half of a score's 95% interval, after the fewest matches between equal bots."""
        seats = self.final.plan.seats
        variance = (seats + 1) / (12 * (seats - 1))  # of a place that is drawn at random
        return min(0.5, Z_95 * math.sqrt(variance / self.fewest_matches_each))

    def seconds_by_bot(self, rows: list[LadderRow]) -> list[tuple[float, str]]:
        """What each bot adds to the whole schedule's length at its pace so far, the slowest first.

        A bot that has finished no match may be one that is very slow, so the worst is assumed.
        """
        matches = self.final.matches_each + self.baselines * self.competition.baseline_matches
        each = matches / self.workers
        bots = (row.entrant for row in rows)
        worst = self.worst_match_seconds
        paces = (
            (worst if b.seconds_a_match is None else b.seconds_a_match, b.player) for b in bots
        )
        return [(each * pace, name) for pace, name in sorted(paces, reverse=True)]

    @property
    def _worst_baseline_seconds(self) -> float:
        """For all the matches against one baseline, if that is as slow as the bots."""
        seats = self.bots * self.competition.baseline_matches * self.competition.ladder.seats
        return seats * self.worst_match_seconds / self.workers

    def _seconds_for(self, final: Final) -> float:
        return final.matches * final.plan.seats * self.worst_match_seconds / self.workers

    def _moves_of_a_seat(self) -> float:
        ladder, moves = self.competition.ladder, 0
        for number in range(SAMPLE_MATCHES):
            referee = Referee.start(ladder.rules, ladder.seats, ladder.options, str(number))
            BotMatch(referee, [careful_bot] * ladder.seats).play(lambda: True, MOST_SAMPLE_MOVES)
            moves += referee.turn
        return moves / SAMPLE_MATCHES / ladder.seats
