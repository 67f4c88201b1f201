"""Who sat with whom in each round, for the formats that have rounds."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from tournaments.formats.knockout import Knockout
from tournaments.formats.schedule import Leg
from tournaments.formats.swiss import Swiss
from tournaments.standings.contest import Contest


class TableEntrant(NamedTuple):
    name: str
    score: float | None = None
    """Its mean at this table, once the round is over."""
    ahead: bool = False
    """It went on or, where nobody is knocked out, did best."""


class Round(NamedTuple):
    number: int
    tables: list[list[TableEntrant]]
    table_count: int
    """How many there are, as `tables` may be only the first of them."""
    byes: list[str]


def rounds_of(contest: Contest, tables_shown: int | None) -> list[Round]:
    finished = FINISHED_TABLES.get(type(contest.format))
    if finished is None:
        return []
    course, names = contest.course, contest.names
    rounds = []
    for leg in course.legs:
        drawn = ([TableEntrant(names[entrant]) for entrant in table] for table in leg.tables)
        tables = drawn if leg is course.open_leg else finished(contest, leg)
        byes = [names[entrant] for entrant in leg.byes]
        rounds.append(
            Round(leg.round + 1, list(islice(tables, tables_shown)), len(leg.tables), byes)
        )
    return rounds


def _swiss_tables(contest: Contest, leg: Leg) -> Iterator[list[TableEntrant]]:
    for table, noted in zip(leg.tables, contest.course.notes[str(leg.round)], strict=True):
        scores = dict(zip(table, map(_number, noted), strict=True))
        best = max(scores.values())
        order = sorted(table, key=scores.__getitem__, reverse=True)
        yield [TableEntrant(contest.names[e], scores[e], scores[e] == best) for e in order]


def _knockout_tables(contest: Contest, leg: Leg) -> Iterator[list[TableEntrant]]:
    def sitters(finish: Sequence[tuple[int, str]]) -> list[TableEntrant]:
        going_on = len(finish) // 2 if len(leg.tables) > 1 or leg.byes else 1
        return [
            TableEntrant(contest.names[entrant], _number(score), position < going_on)
            for position, (entrant, score) in enumerate(finish)
        ]

    return map(sitters, contest.course.notes[str(leg.round)])


def _number(fraction: str) -> float:
    return float(Fraction(fraction))


FINISHED_TABLES: dict[type, Callable[[Contest, Leg], Iterator[list[TableEntrant]]]] = {
    Swiss: _swiss_tables,
    Knockout: _knockout_tables,
}
