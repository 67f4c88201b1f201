from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from operator import sub
from typing import Any, Self

from games.engine.scoring import Tally
from tournaments.formats.schedule import ScheduledRotation
from tournaments.standings.outcome import Outcome

RotationResult = tuple[ScheduledRotation, Sequence[Outcome]]


@dataclass(kw_only=True)
class EntrantTotals:
    """One entrant's sums. They are exact, so the order of counting changes nothing."""

    tally: Tally = field(default_factory=Tally)
    matches: int = 0
    """Matches played. The tally counts seats, of which a gauntlet's opponent takes several."""
    points: int = 0
    seats_with_points: int = 0
    times_last: int = 0
    forced_moves: int = 0
    forfeits: int = 0
    against: dict[str, list[int]] = field(default_factory=dict)
    """By opponent, how often it finished ahead, level and behind."""

    def add(self, entrant: int, rotation: ScheduledRotation, outcomes: Sequence[Outcome]) -> None:
        self.tally.add_rotation(rotation.results_of(entrant, [each.places for each in outcomes]))
        self.matches += len(outcomes)
        for lineup, outcome in zip(rotation.lineups(), outcomes, strict=True):
            own = [seat for seat, occupant in enumerate(lineup) if occupant == entrant]
            self.forfeits += any(outcome.forfeited[seat] for seat in own)
            for seat in own:
                self._add_seat(seat, lineup, outcome)

    def _add_seat(self, seat: int, lineup: Sequence[int], outcome: Outcome) -> None:
        place = outcome.places[seat]
        self.times_last += place == len(lineup)
        self.forced_moves += outcome.forced[seat]
        if (points := outcome.points[seat]) is not None:
            self.points += points
            self.seats_with_points += 1
        for opponent, theirs in zip(lineup, outcome.places, strict=True):
            if opponent != lineup[seat]:
                column = 0 if place < theirs else 1 if place == theirs else 2
                self.against.setdefault(str(opponent), [0, 0, 0])[column] += 1

    def subtract(self, part: Self) -> None:
        """Take out the totals of some of the rotations that were added."""
        self.tally = Tally(*map(sub, astuple(self.tally), astuple(part.tally)))
        for name in vars(self).keys() - {"tally", "against"}:
            setattr(self, name, getattr(self, name) - getattr(part, name))
        for opponent, counts in part.against.items():
            self.against[opponent] = list(map(sub, self.against[opponent], counts))
            if not any(self.against[opponent]):
                del self.against[opponent]

    def dump(self) -> dict[str, Any]:
        return vars(self) | {"tally": self.tally.dump()}

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{**saved, "tally": Tally.load(saved["tally"])})


def add_rotations(
    totals: Sequence[EntrantTotals] | Mapping[int, EntrantTotals],
    rotations: Iterable[RotationResult],
) -> None:
    """Add each rotation to its entrants' totals."""
    for rotation, outcomes in rotations:
        for entrant in set(rotation.entrants):
            totals[entrant].add(entrant, rotation, outcomes)
