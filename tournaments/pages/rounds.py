"""Who sat with whom in each round, for the formats that have rounds."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from tournaments.formats.knockout import Knockout, is_final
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
    title: str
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
            Round(title_of(contest, leg), list(islice(tables, tables_shown)), len(leg.tables), byes)
        )
    return rounds


def title_of(contest: Contest, leg: Leg) -> str:
    is_knockout = isinstance(contest.format, Knockout)
    return "Final" if is_knockout and is_final(leg) else f"Round {leg.round + 1}"


def winner_of(contest: Contest) -> str | None:
    """Of a knockout that is over."""
    winner = contest.format.winner() if isinstance(contest.format, Knockout) else None
    return None if winner is None else contest.names[winner]


def _swiss_tables(contest: Contest, leg: Leg) -> Iterator[list[TableEntrant]]:
    for table, noted in zip(leg.tables, contest.course.notes[str(leg.round)], strict=True):
        scores = dict(zip(table, map(_number, noted), strict=True))
        best = max(scores.values())
        order = sorted(table, key=scores.__getitem__, reverse=True)
        yield [TableEntrant(contest.names[e], scores[e], scores[e] == best) for e in order]


def _knockout_tables(contest: Contest, leg: Leg) -> Iterator[list[TableEntrant]]:
    def sitters(finish: Sequence[tuple[int, str]]) -> list[TableEntrant]:
        going_on = 1 if is_final(leg) else len(finish) // 2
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
