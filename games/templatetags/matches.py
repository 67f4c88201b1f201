from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlencode

from django import template
from django.forms.utils import pretty_name

if TYPE_CHECKING:  # `kortbord replay` uses these filters with no database.
    from games.models import Match
    from players.models import Player

register = template.Library()
register.filter("as_query", urlencode)


class Placing(NamedTuple):
    player: Player | None
    version: int | None
    number: int | None
    """Which of its seats this is, if the player has several."""
    place: int | None = None
    score: int | None = None
    forfeited: bool = False

    def __str__(self) -> str:
        return f"{self.player} {self.number}" if self.number else str(self.player or "open seat")


@register.filter
def lineup(match: Match) -> list[Placing]:
    """The match's players: by place once there is a result, and until then by seat."""
    players = match.players
    numbers = [
        players[: seat + 1].count(player) if player and players.count(player) > 1 else None
        for seat, player in enumerate(players)
    ]
    if match.result is None:
        return list(map(Placing, players, match.seat_versions, numbers))
    places, scores = match.result["places"], match.result["scores"]
    forfeited = {forfeit["seat"] for forfeit in match.forfeits}
    return [
        Placing(
            match.players[seat],
            match.seat_versions[seat],
            numbers[seat],
            places[seat],
            scores and scores[seat],
            seat in forfeited,
        )
        for seat in sorted(range(len(places)), key=places.__getitem__)
    ]


@register.filter
def in_words(value: object) -> str:
    """An option's name or value, as a person would write it."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return pretty_name(str(value))
