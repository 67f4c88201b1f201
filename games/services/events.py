"""A stored match's events, as a caller may see them."""

from games.engine.game import Event
from games.models import Match
from games.services import checkpoints, seeds
from games.services.moves import seats_of
from players.services.caller import Caller

FIRST_LOOK_BACK = 25


def events_for(caller: Caller, match: Match, after: int) -> list[Event]:
    """The events that follow the first `after`."""
    if after >= match.turn:
        return []
    events = list(checkpoints.events_from(match, after))
    concealed = list(map(match.referee.game.conceal, events))
    if concealed != events and not seats_of(caller, match) and seeds.shares_its_deals(match):
        return concealed
    return events


def since_last_move(match: Match, seat: int | None) -> list[Event]:
    """For a seat's own player: the events from its last move on, or all if it has made none."""
    look_back = FIRST_LOOK_BACK
    while match.turn and match.has_rules:
        events = list(checkpoints.events_from(match, max(0, match.turn - look_back)))
        own = [position for position, event in enumerate(events) if event["seat"] == seat]
        if own or look_back >= match.turn:
            return events[max(own, default=0) :]
        look_back *= 4
    return []
