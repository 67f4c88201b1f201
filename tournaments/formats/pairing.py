"""Dividing a ranked list into tables, of any size, of neighbours who have seldom met."""

from collections.abc import Iterable, Sequence

from tournaments.formats.matching import Met

TABLES_IN_REACH = 8
"""How far from its own standing an entrant may be moved to avoid a repeat."""


class Pairing:
    def __init__(self, met: Met) -> None:
        self._met = met

    def tables(self, ranked: Sequence[int], seats: int) -> list[list[int]]:
        waiting, tables = list(ranked), []
        while waiting:
            table = [waiting.pop(0)]
            while len(table) < seats:
                nearby = waiting[: seats * TABLES_IN_REACH]
                repeats = [self._repeats(entrant, table) for entrant in nearby]
                table.append(waiting.pop(repeats.index(min(repeats))))
            tables.append(table)
        # Improve the last tables first, as they got whoever was left. Each swap removes a repeat.
        while sum(self._reduce_repeats(tables, number) for number in reversed(range(len(tables)))):
            pass
        return tables

    def _repeats(self, entrant: int, others: Iterable[int]) -> int:
        return sum(self._met.get((entrant, other), 0) for other in others)

    def _reduce_repeats(self, tables: list[list[int]], number: int) -> bool:
        """Make one swap with the nearest table that leaves fewer repeats, if there is one."""
        table = tables[number]
        if not any(self._repeats(entrant, table) for entrant in table):
            return False
        nearest = sorted(range(len(tables)), key=lambda other: abs(other - number))
        return any(self._swap(table, tables[other]) for other in nearest[1 : TABLES_IN_REACH + 1])

    def _swap(self, ours: list[int], theirs: list[int]) -> bool:
        for here, leaver in enumerate(ours):
            if not (repeats := self._repeats(leaver, ours)):
                continue
            saved = repeats - self._repeats(leaver, theirs)
            for there, joiner in enumerate(theirs):
                added = self._repeats(joiner, ours) - self._repeats(joiner, theirs)
                if added - 2 * self._met[leaver, joiner] < saved:  # the two do not meet each other
                    ours[here], theirs[there] = joiner, leaver
                    return True
        return False
