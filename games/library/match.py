"""A match to play by hand, or to search in."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from os import PathLike
from random import Random

from games.engine.errors import BadSeatCount, BadView, EngineError
from games.engine.game import AnyGame, Event, Result, View
from games.engine.options import clean_options
from games.engine.record import Record, record
from games.engine.referee import Referee
from games.engine.shuffle import new_seed
from games.rules import find_game, get_game

PLAIN_FIELDS = len(["turn", "seat", "move", "forced"])


class Match:
    """A match whose every move is checked. `new_match` and `imagine` make one.

    >>> match = new_match("idiot", seed="example")
    >>> while match.to_move is not None:
    ...     _event = match.play(match.legal_moves()[0])
    >>> match.result()
    {'places': [2, 1], 'scores': None, 'reason': 'completed'}
    """

    def __init__(self, referee: Referee, before: Sequence[Event] | None = None) -> None:
        self._referee = referee
        self._before = before
        """For an imagined match, the events up to the guess."""

    def __repr__(self) -> str:
        state = "over" if self.to_move is None else f"seat {self.to_move} to move"
        return f"<{self._referee.game.title} match of {self.seats} seats, {state}>"

    @property
    def seats(self) -> int:
        return self._referee.seats

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is, counted from 0, or None once the match is over."""
        return self._referee.to_move

    @property
    def history(self) -> list[Event]:
        """What the whole table saw, move by move: a `choose` function's `history`."""
        return [*(self._before or ()), *map(self._event, range(self._referee.turn))]

    def view(self, seat: int | None) -> View:
        """The table as a seat sees it, or as a spectator does for None.

        >>> match = new_match("lama", seed="example")
        >>> match.view(1)["hand"], match.view(None)["hand"]
        (['2', '3', '4', '5', '6', '6'], None)
        """
        if seat is not None and seat not in range(self.seats):
            raise BadView(f"There is no seat {seat!r}. The seats are 0 to {self.seats - 1}.")
        return self._referee.view(seat if seat is None else int(seat))

    def legal_moves(self) -> list[str]:
        """The moves of the seat that is to move, a reasonable one first. None once it is over."""
        return self._referee.legal_moves()

    def play(self, move: str) -> Event:
        """Make a move and return its event. Anything else raises `BadMove` and changes nothing.

        >>> match = new_match("lama", seed="example")
        >>> match.play("play 4")
        {'turn': 0, 'seat': 0, 'move': 'play 4', 'forced': False}
        >>> match.play("play 1")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        games.engine.errors.IllegalMove: 'play 1' is not legal now. ...
        """
        self._referee.play(move)
        return self._event(self._referee.turn - 1)

    def result(self) -> Result | None:
        """The `places` and `scores` by seat and the `reason`, or None until the match is over."""
        return self._referee.result()

    def copy(self) -> "Match":
        """The same position, to try moves in.

        >>> match = new_match("lama")
        >>> _event = match.copy().play("quit")
        >>> match.history
        []
        """
        return Match(self._referee.copy(), self._before)

    def __copy__(self) -> "Match":
        return self.copy()

    def __deepcopy__(self, _memo: object) -> "Match":
        return self.copy()

    def record(self, players: Sequence[str] | None = None) -> Record:
        """The match so far, as `kortbord verify` and `kortbord replay` take it in JSON.

        >>> new_match("lama", seed="example").record()["players"]
        ['seat-0', 'seat-1']
        """
        if self._before is not None:
            raise EngineError("An imagined match has no record, as no seed deals its cards.")
        names = [f"seat-{seat}" for seat in range(self.seats)] if players is None else players
        if len(names) != self.seats:
            raise BadSeatCount(f"The match has {self.seats} seats, not {len(names)}.")
        return deepcopy(record(self._referee, "library", names))

    def _event(self, turn: int) -> Event:
        """One that the caller may change. Most have no list, and need no slow copy."""
        event = self._referee.event(turn)
        event["turn"] += len(self._before or ())
        return deepcopy(event) if len(event) > PLAIN_FIELDS else event


def new_match(
    game: str | PathLike[str],
    seats: int = 2,
    options: Mapping[str, object] | None = None,
    seed: str | int | None = None,
) -> Match:
    """Start a match of a game, by its name or path. A seed gives the same match as on a server.

    >>> new_match("lama", seats=3, options={"edition": "party"})
    <LAMA match of 3 seats, seat 0 to move>
    """
    rules = find_game(str(game))
    rules.check_seats(seats)
    dealt_by = new_seed() if seed is None else str(seed)
    return Match(Referee.start(rules, int(seats), options or {}, dealt_by))


def imagine(view: View, rng: Random, history: Sequence[Event] = ()) -> Match:
    """A match that the seat to move cannot tell from its own, with the hidden cards guessed.

    Each call guesses anew, from the view alone. The match's `history` goes on from the one given.

    >>> real = new_match("lama", seed="example")
    >>> guess = imagine(real.view(0), Random(1))
    >>> guess.view(0) == real.view(0), guess.view(1) == real.view(1)
    (True, False)
    """
    game = game_of(view)
    if view["seat"] is None or view["seat"] != view["to_move"]:
        raise BadView("Only the view of the seat that is to move can be imagined from.")
    if game.imagine is None:
        raise BadView(f"{game.title} has no imagine, which would guess what is hidden.")
    if not isinstance(rng, Random):
        raise TypeError(f"rng must be a random.Random, not {type(rng).__name__}.")
    try:
        options = clean_options(game.options, view["options"])
        state = game.imagine(view | {"options": options}, rng)
        seats = len(game.result(state)["places"])
        referee = Referee(game=game, options=options, seed="", state=state, strikes=[0] * seats)
        shown = referee.view(view["seat"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise BadView(f"No position of {game.title} gives this view.") from None
    game.check_seats(seats)
    given = view | {"options": options}  # An older server's view lacks the newer options.
    if wrong := [name for name in shown if shown[name] != given.get(name)]:
        raise BadView(f"The view's {wrong[0]} is not as a position of {game.title} would give it.")
    return Match(referee, tuple(history))


def game_of(view: View) -> AnyGame:
    """The game of a view, which must be whole."""
    if not isinstance(view, dict) or "game" not in view:
        raise BadView("A view is the whole dict that choose is given, with its game.")
    game = get_game(str(view["game"]))
    fields = ("options", "seat", "to_move", *getattr(game.view_type, "__annotations__", ()))
    if missing := [name for name in fields if name not in view]:
        raise BadView(f"The view lacks: {', '.join(missing)}.")
    return game
