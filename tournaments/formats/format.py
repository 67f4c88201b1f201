"""What every format is: a series of legs, each drawn from the results of those before it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from games.engine.scoring import Tally
from tournaments.formats.schedule import DRAW_RULES, DrawState, Leg, Plan, ScheduledRotation

Results = Iterable[tuple[ScheduledRotation, Sequence[Sequence[int]]]]
"""A leg's rotations in schedule order, each with the places of its matches."""


class Format(ABC):
    """The rules by which a tournament draws its legs and ranks its entrants.

    A leg is closed only when all of it is played, so no draw depends on who finished first.
    """

    default_rotations = 1
    has_rounds = False
    """Whether the organiser says how many rounds there are."""
    may_be_rated = True

    def __init__(self, plan: Plan, draws: DrawState | None = None) -> None:
        self.plan, self.draws = plan, draws or DrawState()

    @abstractmethod
    def draw(self) -> Leg | None:
        """The leg after those that are closed, or None if the tournament is over."""

    @abstractmethod
    def close(self, leg: Leg, results: Results) -> None:
        """Save in `draws.notes` whatever later draws and the ranking need of this leg."""

    @abstractmethod
    def undrawn_matches(self) -> int:
        """How many matches the legs still to be drawn can have."""

    def fewest_entrants(self) -> int:
        return self.plan.seats

    def rank_keys(self) -> Sequence[tuple[Any, ...]]:
        """By entrant, what ranks it before its score does. The lowest comes first."""
        return [()] * self.plan.entrants

    def columns(self) -> Sequence[dict[str, Any]]:
        """By entrant, what this format adds to its row in the standings."""
        return [{}] * self.plan.entrants

    def tables(self, leg: Leg, rotation: int) -> Iterable[tuple[int, Sequence[int]]]:
        """The numbered tables that play one of the leg's rotations."""
        return enumerate(leg.tables)

    def table_count(self, leg: Leg) -> int:
        return len(leg.tables)

    def match_count(self, leg: Leg) -> int:
        return leg.rotations * sum(map(len, leg.tables))

    def start(self, draw_rules: int = DRAW_RULES) -> None:
        self.draws.draw_rules = draw_rules
        self._open_next_leg()

    def finish_leg(self, leg: Leg, results: Results) -> None:
        self.close(leg, results)
        self.draws.closed += 1
        self._open_next_leg()

    def total_matches(self) -> int:
        """The most matches that it can still come to. It is exact once the last leg is closed."""
        drawn = sum(map(self.match_count, self.draws.legs))
        is_over = self.draws.legs and not self.draws.open_leg
        return drawn if is_over else drawn + self.undrawn_matches()

    def schedule(self, leg: Leg, start: int = 0) -> Iterator[ScheduledRotation]:
        """The leg's schedule without its first `start` rotations.

        Every table plays a rotation before any plays the next, so that standings in mid-leg rest
        on the whole field.
        """
        rotations_done, tables_done = divmod(start, self.table_count(leg))
        numbers = range(leg.first_rotation, leg.first_rotation + leg.rotations)
        for number in numbers[rotations_done:]:
            for table, entrants in islice(self.tables(leg, number), tables_done, None):
                yield ScheduledRotation(leg.round, table, number, tuple(entrants))
            tables_done = 0

    def _open_next_leg(self) -> None:
        if leg := self.draw():
            self.draws.legs.append(leg)


def tallies_of(results: Results) -> dict[int, Tally]:
    tallies: dict[int, Tally] = defaultdict(Tally)
    for rotation, places in results:
        for entrant in set(rotation.entrants):
            tallies[entrant].add_rotation(rotation.results_of(entrant, places))
    return tallies
