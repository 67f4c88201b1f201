"""Positions as a table in a browser shows them."""

from collections.abc import Iterator
from itertools import chain
from typing import TypedDict

from games.engine.game import AnyGame, View
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.validation import GAME_ERROR, SECONDS_FOR_A_MOVE, StoppedState
from games.engine.watchdog import time_limit

TEXT = "$text"


class Frame(TypedDict):
    """A position with no secrets, for the replay of a match that is over."""

    view: View
    """A spectator's."""
    seatViews: list[View]
    """By seat, the fields of its view that differ from the spectator's."""


def as_text(game: AnyGame, view: View) -> str | None:
    """What the game's `draw` makes of a view, or why it fails. None if there is nothing to draw."""
    if game.draw is None or GAME_ERROR in view:
        return None
    try:
        with time_limit(SECONDS_FOR_A_MOVE):
            return str(game.draw(view))
    except Exception as error:
        return StoppedState.after(error).report


def table_view(referee: Referee, seat: int | None) -> View:
    """A seat's view, with its text if the game has a `draw`."""
    view = referee.view(seat)
    return view if (text := as_text(referee.game, view)) is None else view | {TEXT: text}


def frames_from(history: History, referee: Referee) -> Iterator[Frame]:
    """Yield a frame for the referee's position and each later one, advancing the referee."""
    for _step in chain([None], history.events_from(referee)):
        to_move = referee.to_move if referee.turn < len(history.moves) else None
        public = table_view(referee, None)
        views = (table_view(referee, seat).items() for seat in range(referee.seats))
        yield {
            "view": public | {"to_move": to_move},
            "seatViews": [{k: v for k, v in view if v != public.get(k)} for view in views],
        }
