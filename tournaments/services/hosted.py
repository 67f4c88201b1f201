"""A rotation between hosted bots, played in memory. It can be suspended and resumed."""

from typing import Any

from games.bots.autoplay import BotMatch, Fault
from games.engine.snapshot import snapshot
from games.services.hosting import BotHost
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services.dealing import new_matches
from tournaments.standings.outcome import Outcome


class HostedRotation:
    def __init__(self, tournament: Tournament, row: Rotation, gone: set[int]) -> None:
        self.row = row
        self.missing = row.missing(gone)
        self.matches = new_matches(tournament, row, self.missing)
        self.faults: list[list[Fault]] = [[] for _ in self.matches]
        self.seconds = dict.fromkeys(row.entrants, 0.0)
        self.outcomes: list[Outcome] = []
        self._seated: list[BotMatch] = []
        # If an entrant has left since, play begins again, as it now forfeits every match.
        if row.progress.get("missing") == self.missing:
            self._resume(row.progress)

    @property
    def is_over(self) -> bool:
        return bool(self.outcomes)

    def seat(self, host: BotHost) -> list[BotMatch]:
        """Its matches for the bots to play. Call `suspend` when they stop."""
        self._seated = list(map(host.seat, self.matches))
        return self._seated

    def suspend(self) -> None:
        """Add up what the bots have done since they were seated."""
        lineups = self.row.scheduled.lineups()
        for played, faults, lineup in zip(self._seated, self.faults, lineups, strict=True):
            faults += played.faults
            for entrant, context in zip(lineup, played.contexts, strict=True):
                self.seconds[entrant] += context.seconds
        for match, played in zip(self.matches, self._seated, strict=True):
            match.time_used = played.time_used
        if all(match.referee.to_move is None for match in self.matches):
            self.outcomes = [Outcome.of(match.referee) for match in self.matches]

    def note_outcomes(self) -> None:
        """Fill in the row of a rotation that is over."""
        self.row.stage, self.row.outcomes, self.row.progress = Stage.PLAYED, self.outcomes, {}
        self.row.milliseconds = [round(1000 * seconds, 1) for seconds in self.seconds.values()]

    def note_progress(self) -> None:
        """Fill in the row with all that it takes to go on from here."""
        referees = [match.referee for match in self.matches]
        self.row.progress = {
            "missing": self.missing,
            "seconds": list(self.seconds.values()),
            "faults": self.faults,
            "time_used": [match.time_used for match in self.matches],
            "matches": [[r.moves, r.forced, r.forfeits, snapshot(r)] for r in referees],
        }

    def _resume(self, progress: dict[str, Any]) -> None:
        self.seconds = dict(zip(self.seconds, progress["seconds"], strict=True))
        self.faults = [[Fault(*fault) for fault in faults] for faults in progress["faults"]]
        for match, saved in zip(self.matches, progress["matches"], strict=True):
            match.moves, match.forced, match.forfeits, match.snapshot = saved
        # Progress that an earlier release stored has no such key.
        for match, time_used in zip(self.matches, progress.get("time_used", ()), strict=False):
            match.time_used = time_used
