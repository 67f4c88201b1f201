"""Who sat with whom in each round, for the formats that have rounds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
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
    byes: list[str]


def rounds_of(contest: Contest) -> list[Round]:
    finished = FINISHED_TABLES.get(type(contest.format))
    if finished is None:
        return []
    course, names = contest.course, contest.names
    return [
        Round(
            number=leg.round + 1,
            tables=(
                [[TableEntrant(names[entrant]) for entrant in table] for table in leg.tables]
                if leg is course.open_leg
                else finished(contest, leg)
            ),
            byes=[names[entrant] for entrant in leg.byes],
        )
        for leg in course.legs
    ]


def _swiss_tables(contest: Contest, leg: Leg) -> list[list[TableEntrant]]:
    tables = []
    for table, noted in zip(leg.tables, contest.course.notes[str(leg.round)], strict=True):
        scores = dict(zip(table, map(_number, noted), strict=True))
        best = max(scores.values())
        order = sorted(table, key=scores.__getitem__, reverse=True)
        tables.append([TableEntrant(contest.names[e], scores[e], scores[e] == best) for e in order])
    return tables


def _knockout_tables(contest: Contest, leg: Leg) -> list[list[TableEntrant]]:
    def sitters(finish: Sequence[tuple[int, str]]) -> list[TableEntrant]:
        going_on = len(finish) // 2 if len(leg.tables) > 1 or leg.byes else 1
        return [
            TableEntrant(contest.names[entrant], _number(score), position < going_on)
            for position, (entrant, score) in enumerate(finish)
        ]

    return [sitters(finish) for finish in contest.course.notes[str(leg.round)]]


def _number(fraction: str) -> float:
    return float(Fraction(fraction))


FINISHED_TABLES: dict[type, Callable[[Contest, Leg], list[list[TableEntrant]]]] = {
    Swiss: _swiss_tables,
    Knockout: _knockout_tables,
}
