from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from tournaments.formats.format import Meeting, Size


class RoundRobin:
    """One table for every combination of entrants, all in round 0.

    Every table plays its first rotation before any plays its second, so that standings in
    mid-tournament rest on the whole field.
    """

    def __init__(self, size: Size) -> None:
        self.size = size
        self.tables = comb(size.entrants, size.seats)

    def total_matches(self) -> int:
        return self.tables * self.size.rotations * self.size.seats

    def meetings(self, start: int) -> Iterator[Meeting]:
        first_rotation, first_table = divmod(start, self.tables)
        for rotation in range(first_rotation, self.size.rotations):
            tables = enumerate(combinations(range(self.size.entrants), self.size.seats))
            for table, entrants in islice(tables, first_table, None):
                yield Meeting(0, table, rotation, entrants)
            first_table = 0
