"""Who sat with whom in each round, for the formats that have rounds."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from tournaments.formats.knockout import Knockout, is_final
from tournaments.formats.schedule import Leg
from tournaments.formats.swiss import Swiss
from tournaments.standings.state import TournamentState


class SeatedEntrant(NamedTuple):
    name: str
    score: float | None = None
    """Its mean at this table, once the round is over."""
    ahead: bool = False
    """It went on or, where nobody is knocked out, did best."""


class Round(NamedTuple):
    title: str
    tables: list[list[SeatedEntrant]]
    table_count: int
    """How many there are, as `tables` may be only the first of them."""
    byes: list[str]


def rounds_of(state: TournamentState, tables_shown: int | None) -> list[Round]:
    finished = FINISHED_TABLES.get(type(state.format))
    if finished is None:
        return []
    draws, names = state.draws, state.names
    rounds = []
    for leg in draws.legs:
        drawn = ([SeatedEntrant(names[entrant]) for entrant in table] for table in leg.tables)
        tables = drawn if leg is draws.open_leg else finished(state, leg)
        byes = [names[entrant] for entrant in leg.byes]
        rounds.append(
            Round(title_of(state, leg), list(islice(tables, tables_shown)), len(leg.tables), byes)
        )
    return rounds


def title_of(state: TournamentState, leg: Leg) -> str:
    is_knockout = isinstance(state.format, Knockout)
    return "Final" if is_knockout and is_final(leg) else f"Round {leg.round + 1}"


def winner_of(state: TournamentState) -> str | None:
    """Of a knockout that is over."""
    winner = state.format.winner() if isinstance(state.format, Knockout) else None
    return None if winner is None else state.names[winner]


def _swiss_tables(state: TournamentState, leg: Leg) -> Iterator[list[SeatedEntrant]]:
    for table, noted in zip(leg.tables, state.draws.notes[str(leg.round)], strict=True):
        scores = dict(zip(table, map(_number, noted), strict=True))
        best = max(scores.values())
        order = sorted(table, key=scores.__getitem__, reverse=True)
        yield [SeatedEntrant(state.names[e], scores[e], scores[e] == best) for e in order]


def _knockout_tables(state: TournamentState, leg: Leg) -> Iterator[list[SeatedEntrant]]:
    def occupants(finish: Sequence[tuple[int, str]]) -> list[SeatedEntrant]:
        going_on = 1 if is_final(leg) else len(finish) // 2
        return [
            SeatedEntrant(state.names[entrant], _number(score), position < going_on)
            for position, (entrant, score) in enumerate(finish)
        ]

    return map(occupants, state.draws.notes[str(leg.round)])


def _number(fraction: str) -> float:
    return float(Fraction(fraction))


FINISHED_TABLES: dict[type, Callable[[TournamentState, Leg], Iterator[list[SeatedEntrant]]]] = {
    Swiss: _swiss_tables,
    Knockout: _knockout_tables,
}
