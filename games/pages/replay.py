"""A match that is over, position by position, with every hand shown."""

from itertools import chain, islice
from typing import Any, TypedDict
from uuid import UUID

from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404

from games.engine.game import View
from games.engine.referee import Referee
from games.models import Match
from games.services import checkpoints

REEL_LENGTH = 200
"""How many positions one request gets. A match may have tens of thousands."""


class Frame(TypedDict):
    view: View
    hands: list[Any]


def can_replay(match: Match) -> bool:
    return not match.sealed and all(match.players)


def reel(request: HttpRequest, id: UUID, number: int) -> JsonResponse:
    match = get_object_or_404(Match.objects.with_players(), pk=id)
    first = number * REEL_LENGTH
    if not can_replay(match) or first > match.turn:
        raise Http404
    return JsonResponse({"frames": _frames(match, range(first, first + REEL_LENGTH))})


def _frames(match: Match, turns: range) -> list[Frame]:
    referee = checkpoints.position_at(match, turns.start)
    # One event for each move, after which the referee stands at the next position.
    steps = chain([None], match.history().events_from(referee))
    return [
        _frame(referee, referee.to_move if referee.turn < match.turn else None)
        for _step in islice(steps, len(turns))
    ]


def _frame(referee: Referee, to_move: int | None) -> Frame:
    return {
        "view": referee.view(None) | {"to_move": to_move},
        "hands": [referee.view(seat).get("hand") for seat in range(referee.seats)],
    }
