"""The interface that a game implements for the engine."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Protocol, TypedDict, TypeVar

from games.engine.encoding import Encoding
from games.engine.errors import BadSeatCount, UnknownGame
from games.engine.notation import Notation
from games.engine.options import Option, Options

View = dict[str, Any]
"""What one seat, or a spectator, could know at a real table."""

Effects = Mapping[str, Any]
"""The public consequences of a move."""

NO_EFFECTS: Effects = {}

Event = dict[str, Any]
"""`turn`, `seat`, `move`, `forced`, and the move's effects."""


class Result(TypedDict):
    places: list[int]
    scores: list[int] | None
    reason: str


class GameState(Protocol):
    """A mutable dataclass of JSON values. It holds secrets, so only views leave the engine."""

    to_move: int | None


State = TypeVar("State", bound=GameState)


def first_move(view: View, legal_moves: list[str]) -> str:
    return legal_moves[0]


@dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    name: str
    title: str
    seats: range
    options: tuple[Option, ...]
    notation: Notation
    state_type: type[State]

    view_type: type
    """A TypedDict of what `view` returns. The API's schema is made from it."""

    effects_type: type
    """A TypedDict of what `apply` returns, also for the schema."""

    start: Callable[[int, Options, str], State]
    """The opening position for a seat count, complete options and a seed."""

    legal_moves: Callable[[State], list[str]]
    """The legal moves of the seat to move. There is at least one, and the first is reasonable."""

    apply: Callable[[State, str], Effects]
    """Make a legal move, in place."""

    view: Callable[[State, int | None], Mapping[str, Any]]
    """The game's own view fields, built from what is allowed and sharing no list with the state."""

    result: Callable[[State], Result]
    """The ranking if the match ended now."""

    strategy: Callable[[View, list[str]], str] = first_move
    """A quick choice among the legal moves: the `careful` bot, and `search`'s playouts."""

    imagine: Callable[[View, Random], State] | None = None
    """A random state that the seat to move, with this view, cannot tell from the real one.

    Without it, `search` plays as `careful` does.
    """

    encoding: Encoding | None = None
    """The game's numeric encoding, for the environments and training.

    Without it, `learned` plays as `careful` does.
    """

    conceal: Callable[[Event], Event] = lambda event: event
    """An event without the cards that would reveal the same deal to another table."""

    def check_seats(self, seats: int) -> None:
        if seats not in self.seats:
            raise BadSeatCount(
                f"{self.title} takes {self.seats[0]} to {self.seats[-1]} seats, not {seats}."
            )

    def require_encoding(self) -> Encoding:
        if self.encoding is None:
            raise UnknownGame(f"{self.title} has no encoding to learn from.")
        return self.encoding


AnyGame = Game[Any]
