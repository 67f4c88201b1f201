"""A rotation between hosted bots, played in memory. It can be put down and taken up again."""

from collections.abc import Callable
from typing import Any

from games.bots.autoplay import Fault
from games.engine.snapshot import snapshot
from games.services import hosting
from games.services.leases import Lease
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services.dealing import new_matches
from tournaments.standings.outcome import Outcome


class HostedRotation:
    def __init__(self, tournament: Tournament, row: Rotation, gone: set[int]) -> None:
        self.row, self.bot_seconds = row, tournament.bot_seconds
        self.missing = row.missing(gone)
        self.matches = new_matches(tournament, row, self.missing)
        self.faults: list[list[Fault]] = [[] for _ in self.matches]
        self.seconds = dict.fromkeys(row.entrants, 0.0)
        self.outcomes: list[Outcome] = []
        # If an entrant has left since, play begins again, as it now forfeits every match.
        if row.progress.get("missing") == self.missing:
            self._take_up(row.progress)

    @property
    def is_over(self) -> bool:
        return bool(self.outcomes)

    def play(self, keep_going: Callable[[], bool], lease: Lease) -> None:
        """Play the matches in order, to their end or until `keep_going` says to stop."""
        lineups = self.row.scheduled.lineups()
        for match, faults, lineup in zip(self.matches, self.faults, lineups, strict=True):
            if match.referee.to_move is None:
                continue
            thinking = hosting.play(match, keep_going, lease, self.bot_seconds)
            faults += thinking.faults
            for entrant, seconds in zip(lineup, thinking.seconds, strict=True):
                self.seconds[entrant] += seconds
            if not keep_going():
                break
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
            "matches": [[r.moves, r.forced, r.forfeits, snapshot(r)] for r in referees],
        }

    def _take_up(self, progress: dict[str, Any]) -> None:
        self.seconds = dict(zip(self.seconds, progress["seconds"], strict=True))
        self.faults = [[Fault(*fault) for fault in faults] for faults in progress["faults"]]
        for match, saved in zip(self.matches, progress["matches"], strict=True):
            match.moves, match.forced, match.forfeits, match.snapshot = saved
