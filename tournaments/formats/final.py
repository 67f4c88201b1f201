"""The schedule of a competition's final."""

from dataclasses import replace
from typing import NamedTuple

from tournaments.formats import ALL_FORMATS
from tournaments.formats.limits import MOST_MATCHES
from tournaments.formats.schedule import Plan

MOST_ROTATIONS = 10_000

MATCHES_EACH = 2000
"""What each finalist plays, roughly, unless the organiser chooses the rotations."""
MOST_MATCHES_EACH = 15_000
"""What it may come to, since at large tables even one rotation with every rival is more."""


class Final(NamedTuple):
    format: str
    plan: Plan

    @property
    def matches(self) -> int:
        return ALL_FORMATS[self.format](self.plan).total_matches()

    @property
    def matches_each(self) -> int:
        return round(self.matches * self.plan.seats / self.plan.entrants)

    def with_rotations(self, rotations: int) -> "Final":
        return Final(self.format, replace(self.plan, rotations=rotations))


def plan_final(entrants: int, seats: int, rotations: int | None) -> Final:
    """A round robin if that fits, and otherwise Swiss, cut down to fit."""
    plan = Plan(entrants=entrants, seats=min(seats, entrants), rotations=1)
    once = Final("round_robin", plan)
    round_robin = once.with_rotations(rotations or _enough(once))
    is_wanted = rotations or round_robin.matches_each <= MOST_MATCHES_EACH
    if is_wanted and round_robin.matches <= MOST_MATCHES:
        return round_robin
    # Twice the usual rounds, as every rank matters here and not just the first.
    swiss = Final("swiss", replace(plan, rounds=2 * (entrants - 1).bit_length()))
    return swiss.with_rotations(min(rotations or _enough(swiss), MOST_MATCHES // swiss.matches))


def with_shared_seats(entrants: int, seats: int, rotations: int | None) -> Final:
    """For fewer entrants than the game's smallest table, so that some take several seats."""
    once = Final("balanced", Plan(entrants=entrants, seats=seats, rotations=1))
    return once.with_rotations(rotations or _enough(once))


def in_short_rounds(final: Final) -> Final:
    """About as many matches, in a format that a time limit can stop."""
    one_round = Final("balanced", replace(final.plan, rotations=1, rounds=None))
    return one_round.with_rotations(max(1, final.matches // one_round.matches))


def _enough(one_rotation: Final) -> int:
    return max(1, round(MATCHES_EACH / one_rotation.matches_each))
