"""A position with every hand shown, for the replay of a match that is over."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TypedDict

from games.engine.game import View
from games.engine.referee import Referee
from games.engine.replay import History


class Frame(TypedDict):
    view: View
    hands: list[Any]


def frames_from(history: History, referee: Referee) -> Iterator[Frame]:
    """Yield a frame for the referee's position and each later one, advancing the referee."""
    for _step in chain([None], history.events_from(referee)):
        to_move = referee.to_move if referee.turn < len(history.moves) else None
        yield {
            "view": referee.view(None) | {"to_move": to_move},
            "hands": [referee.view(seat).get("hand") for seat in range(referee.seats)],
        }
