"""The words of a schedule. An entrant is its position in the order of entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypedDict
from uuid import UUID, uuid5

from games.engine.seating import match_seed, seatings

DRAW_RULES = 3
"""The latest version. In 1, Swiss pairs only by swaps and forgets a round with no opponent.
Up to 2, a knockout that is stopped in mid-round ranks a bye by its score."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The settings that decide a tournament's schedule."""

    entrants: int
    seats: int
    rotations: int
    rounds: int | None = None
    fewest_seats: int = 2
    """The smallest table that the game allows."""
    seed: str = ""


class ScheduledMatch(NamedTuple):
    """One match of the schedule."""

    label: str
    id: UUID
    seed: str
    lineup: list[int]


class ScheduledRotation(NamedTuple):
    """One rotation at one table."""

    round: int
    table: int
    number: int
    """Which of its table's rotations it is."""
    entrants: tuple[int, ...]

    def lineups(self) -> list[list[int]]:
        return seatings(self.entrants, self.number)

    def labels(self) -> list[str]:
        return [f"{self.round}:{self.table}:{self.number}:{n}" for n in range(len(self.entrants))]

    def match_ids(self, tournament: UUID) -> list[UUID]:
        """Its matches' ids. They follow from the schedule, so no match can be stored twice."""
        return [uuid5(tournament, label) for label in self.labels()]

    def matches(self, tournament: UUID, seed: str, *, duplicate: bool) -> list[ScheduledMatch]:
        seeds = [
            match_seed(seed, self.round, self.table, self.number, 0 if duplicate else match)
            for match in range(len(self.entrants))
        ]
        return list(
            map(ScheduledMatch, self.labels(), self.match_ids(tournament), seeds, self.lineups())
        )

    def results_of(
        self, entrant: int, places: Sequence[Sequence[int]]
    ) -> list[tuple[Sequence[int], int]]:
        """The `(places, seat)` of every seat that the entrant took."""
        return [
            (match, seat)
            for match, lineup in zip(places, self.lineups(), strict=True)
            for seat, occupant in enumerate(lineup)
            if occupant == entrant
        ]


@dataclass(frozen=True, kw_only=True)
class Leg:
    """Tables that are drawn together, and that all play the same rotations."""

    round: int = 0
    tables: list[list[int]]
    byes: list[int] = field(default_factory=list)
    first_rotation: int = 0
    rotations: int


class Departure(TypedDict):
    entrant: int
    disqualified: bool
    legs_closed: int
    """When it happened. Draws made before then stand."""


@dataclass(kw_only=True)
class DrawState:
    """How far a tournament has come, in JSON values."""

    legs: list[Leg] = field(default_factory=list)
    closed: int = 0
    departures: list[Departure] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)
    """What the format keeps of each closed leg."""
    draw_rules: int = 1
    """The version of the rules for draws that it started under, and keeps."""

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{**saved, "legs": [Leg(**leg) for leg in saved.get("legs", [])]})

    def dump(self) -> dict[str, Any]:
        return vars(self) | {"legs": [vars(leg) for leg in self.legs]}

    @property
    def open_leg(self) -> Leg | None:
        return self.legs[-1] if self.closed < len(self.legs) else None

    @property
    def closed_legs(self) -> list[Leg]:
        return self.legs[: self.closed]

    @property
    def gone(self) -> set[int]:
        return {departure["entrant"] for departure in self.departures}

    @property
    def disqualified(self) -> set[int]:
        return {each["entrant"] for each in self.departures if each["disqualified"]}

    def depart(self, entrant: int, *, disqualified: bool) -> None:
        self.departures.append(
            {"entrant": entrant, "disqualified": disqualified, "legs_closed": self.closed}
        )
