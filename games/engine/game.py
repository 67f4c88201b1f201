"""The interface that a game implements for the engine."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from random import Random
from types import NoneType
from typing import Any, Generic, Protocol, TypedDict, TypeVar, is_typeddict

from games.engine.encoding import Encoding
from games.engine.errors import BadSeatCount, MalformedMove, UnknownGame
from games.engine.notation import Notation
from games.engine.options import Option, Options, check_definitions
from games.engine.ranking import places

View = dict[str, Any]
"""What one seat, or a spectator, could know at a real table."""

Effects = Mapping[str, Any]
"""The public consequences of a move."""

NO_EFFECTS: Effects = {}

Event = dict[str, Any]
"""`turn`, `seat`, `move`, `forced`, and the move's effects."""

MOST_SEATS = 10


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


_FUNCTIONS = ("start", "legal_moves", "apply", "view", "result", "strategy", "conceal")
_FIELD_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(_FUNCTIONS, (Callable, "a function")),
    **dict.fromkeys(("draw", "imagine"), ((Callable, NoneType), "a function")),
    **dict.fromkeys(("drawing", "weights"), (Path | None, "a pathlib.Path")),
    **dict.fromkeys(("name", "title"), (str, "a str")),
    "rules": (str | Path, "a str or a pathlib.Path"),
    "options": (tuple | list, "a tuple. With one option, write a comma after it"),
    "notation": (Notation | None, "a kortbord.Notation"),
    "encoding": (Encoding | None, "a kortbord.Encoding"),
    "max_moves": (int, "an int"),
}


@dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    """A game's rules. The fields up to `result` are required."""

    name: str
    seats: range
    state_type: type[State]

    start: Callable[[int, Options, str], State]
    """The opening position for a seat count, complete options and a seed."""

    legal_moves: Callable[[State], list[str]]
    """The legal moves of the seat to move. There is at least one, and the first is reasonable."""

    apply: Callable[[State, str], Effects | None]
    """Make a legal move, in place."""

    view: Callable[[State, int | None], Mapping[str, Any]]
    """The game's own view fields, built from what is allowed and sharing no list with the state."""

    result: Callable[[State], Mapping[str, Any]]
    """The `places` if the match ended now, and optionally its `scores` and `reason`."""

    title: str = ""
    version: int = 1
    """Raise it with any change that could make a stored match replay differently."""

    options: tuple[Option, ...] = ()
    notation: Notation | None = None
    """Accepts other spellings of a move. Without it, a move must match a legal move."""

    rules: str | Path = ""
    """The rules for people, in Markdown, or the file that has them."""

    draw: Callable[[View], str] | None = None
    """A view as text, which is shown in a fixed-width font."""

    drawing: Path | None = None
    """A folder with a `table.js` and a `table.css`, which draw the table in a browser."""

    view_type: type | None = None
    """A TypedDict of what `view` returns. The API's schema is made from it."""

    effects_type: type | None = None
    """A TypedDict of what `apply` returns, also for the schema."""

    strategy: Callable[[View, list[str]], str] = first_move
    """A quick choice among the legal moves: the `careful` bot, and `search`'s playouts."""

    imagine: Callable[[View, Random], State] | None = None
    """A random state that the seat to move, with this view, cannot tell from the real one."""

    encoding: Encoding | None = None
    """The game's numeric encoding, for the environments and training."""

    weights: Path | None = None
    """A network that was trained with `encoding`: the `learned` bot."""

    conceal: Callable[[Event], Event] = lambda event: event
    """An event without what would reveal the same deal to another table."""

    validate: bool = True
    """Whether the referee validates each position, and stops a match in which the game fails."""

    max_moves: int = 10_000
    """The length at which validation stops a match that has not ended."""

    def __post_init__(self) -> None:
        self._check_types()
        check_definitions(self.options)
        if isinstance(self.rules, str) and re.fullmatch(r"\S+\.(md|txt)", self.rules):
            raise ValueError(f"For a file, write rules=Path(__file__).with_name({self.rules!r}).")
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", self.name):
            raise ValueError("name must be a small letter and up to 39 of a-z, 0-9, _ and -.")
        is_range = isinstance(seats := self.seats, range) and seats.step == 1
        if not (is_range and 2 <= seats.start < seats.stop <= MOST_SEATS + 1):
            raise ValueError(f"seats must be a range from 2 to {MOST_SEATS}, such as range(2, 5).")
        if not is_dataclass(self.state_type):
            raise ValueError("state_type must be a dataclass.")
        if not all(
            each is None or is_typeddict(each) for each in (self.view_type, self.effects_type)
        ):
            raise ValueError("view_type and effects_type must be TypedDicts.")
        if type(self.version) is not int or not 0 < self.version < 2**31:
            raise ValueError("version must be a positive whole number.")
        if self.weights and not self.encoding:
            raise ValueError("weights need an encoding.")
        if not self.title:
            object.__setattr__(self, "title", re.sub("[_-]", " ", self.name).capitalize())

    @property
    def has_strategy(self) -> bool:
        return self.strategy is not first_move

    @property
    def seats_in_words(self) -> str:
        fewest, most = self.seats[0], self.seats[-1]
        return f"{fewest} to {most}" if fewest < most else str(most)

    @property
    def rules_text(self) -> str:
        text = self.rules.read_text("utf-8-sig") if isinstance(self.rules, Path) else self.rules
        return inspect.cleandoc(text)

    def check_seats(self, seats: int) -> None:
        if seats not in self.seats:
            raise BadSeatCount(f"{self.title} takes {self.seats_in_words} seats, not {seats}.")

    def normalise(self, text: str) -> str:
        """The move as `legal_moves` would write it."""
        if self.notation:
            return self.notation.normalise(text)
        if not isinstance(text, str):
            raise MalformedMove(f"{text!r} is not a move's text.")
        return " ".join(text.split())

    def complete_result(self, state: State) -> Result:
        """The game's `result` with every field, and with places that are counted from 1."""
        result = self.result(state)
        return {
            "places": places(result["places"]),
            "scores": result.get("scores"),
            "reason": result.get("reason", "completed"),
        }

    def _check_types(self) -> None:
        """A game's author may use no type checker, and a wrong field must not fail a page later."""
        for name, (kind, words) in _FIELD_TYPES.items():
            if not isinstance(getattr(self, name), kind):
                raise TypeError(f"{name} must be {words}.")

    def require_encoding(self) -> Encoding:
        if self.encoding is None:
            raise UnknownGame(f"{self.title} has no encoding to learn from.")
        return self.encoding


AnyGame = Game[Any]
