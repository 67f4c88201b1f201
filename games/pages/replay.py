"""A match, position by position: with no secrets once it is over, and else as one seat saw it."""

from itertools import chain, islice
from uuid import UUID

from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from games.engine.frames import frames_from, table_view
from games.models import Match
from games.services import checkpoints, loading, moves
from players.pages.common import caller_of

FRAMES_PER_CHUNK = 200
"""How many positions one request gets. A match may have tens of thousands."""
MOST_VIEWS = 100


def can_replay(match: Match) -> bool:
    return not match.sealed and all(match.players)


def frames(request: HttpRequest, id: UUID, number: int) -> JsonResponse:
    match = get_object_or_404(Match.objects.with_players(), pk=id)
    first = number * FRAMES_PER_CHUNK
    if not can_replay(match) or first > match.turn:
        raise Http404
    found = frames_from(match.history(), checkpoints.position_at(match, first))
    return JsonResponse({"frames": list(islice(found, FRAMES_PER_CHUNK))})


@never_cache
def views(request: HttpRequest, id: UUID, first: int) -> JsonResponse:
    """The caller's view from turn `first` on, so that a table can show moves one by one."""
    match = loading.get_match(id)
    if not all(match.players) or first > match.turn:
        raise Http404
    seat = moves.seat_for(caller_of(request), match)
    referee = checkpoints.position_at(match, first)
    seen = (table_view(referee, seat) for _ in chain([None], match.history().events_from(referee)))
    return JsonResponse({"views": list(islice(seen, MOST_VIEWS))})
