from string import ascii_uppercase
from typing import Literal

from django import template

from tournaments.pages.rounds import title_of, winner_of
from tournaments.standings.shapes import Standing
from tournaments.standings.state import TournamentState

register = template.Library()


@register.filter
def percent(share: float | Literal[""] | None, places: int = 1) -> str:
    return "" if share in (None, "") else f"{share:.{places}%}"


@register.filter
def shade(score: float) -> str:
    """The heat map's class for a score: `even`, or up to four steps `ahead` or `behind`."""
    steps = round(abs(score - 0.5) * 8)
    return f"{'ahead' if score > 0.5 else 'behind'} step-{steps}" if steps else "even"


@register.filter
def stage(row: Standing, state: TournamentState | None) -> str:
    """How far a knockout's entrant has come."""
    if not state or not row["rounds"]:
        return f"Round {row['rounds']}"
    if winner_of(state) == row["player"]:
        return "Winner"
    return title_of(state, state.draws.legs[row["rounds"] - 1])


@register.filter
def winner(state: TournamentState) -> str | None:
    return winner_of(state)


@register.filter
def forfeiters(standings: list[Standing]) -> set[str]:
    return {row["player"] for row in standings if row.get("forfeits")}


@register.filter
def letter(number: int) -> str:
    """A for 1. It heads a column that a name would not fit in."""
    return ascii_uppercase[number - 1]
