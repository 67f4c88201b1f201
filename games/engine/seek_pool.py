"""Choosing whom a seek plays, among the seeks that want the same kind of match.

A worse opponent has a higher cost, in seconds. A seek takes an opponent once it has waited that
long. It waits only if a better one could come: another remote player that is in a match just now.
"""

from collections.abc import Collection, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

SECONDS_PER_SKILL, MOST_SKILL_SECONDS = 0.5, 4
REPEAT_SECONDS = (5, 2, 1)
"""The cost of meeting the latest opponent again, the one before that, and so on."""
HOUSE_SECONDS, HOUSE_SECONDS_IF_OTHERS_ARE_BUSY = 4, 15


class Seeker(NamedTuple):
    player: int
    rival: str
    """Its account or, for a house bot, itself. No two seeks at a table have the same."""
    skill: float
    waited: float = 0
    recent_rivals: Sequence[str] = ()
    is_person: bool = False

    def cost_of(self, other: "Seeker") -> float:
        cost = min(MOST_SKILL_SECONDS, SECONDS_PER_SKILL * abs(self.skill - other.skill))
        repeats = zip(self.recent_rivals, REPEAT_SECONDS, strict=False)
        return cost + next((seconds for rival, seconds in repeats if rival == other.rival), 0)


def choose_table(
    first: Seeker,
    seats: int,
    free: Sequence[Seeker],
    busy_rivals: Collection[str],
    house: Sequence[Seeker],
    rng: Random,
) -> list[Seeker] | None:
    """A table for this seeker in random seat order, or None if it should go on waiting."""
    is_patient = not first.is_person and any(rival != first.rival for rival in busy_rivals)
    house_seconds = HOUSE_SECONDS_IF_OTHERS_ARE_BUSY if is_patient else HOUSE_SECONDS

    def best_first(others: Sequence[Seeker]) -> list[Seeker]:
        return sorted(others, key=lambda other: first.cost_of(other) + rng.random())

    by_rival = {first.rival: first}
    for other in best_first(free):
        if len(by_rival) < seats and not (is_patient and first.cost_of(other) > first.waited):
            by_rival.setdefault(other.rival, other)
    table = list(by_rival.values())
    if first.waited >= house_seconds:
        table += islice(cycle(best_first(house)), seats - len(table))
    return rng.sample(table, seats) if len(table) == seats else None
