"""Calling a game whose code may have mistakes, so that a mistake stops only its own match.

After each move, everything that anyone could ask about the new position is asked at once. So a
position that passes can be stored and shown, and a replay stops at the same move as its match did.
"""

import math
import traceback
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from games.engine.game import NO_EFFECTS, AnyGame, Effects
from games.engine.options import Options
from games.engine.watchdog import time_limit

GAME_ERROR = "game_error"
"""The `reason` of a match that was stopped, and the field of its view that says why."""
SECONDS_FOR_A_MOVE = 5
LONGEST_MOVE, LONGEST_REASON = 200, 40
EVENT_FIELDS = ("turn", "seat", "move", "forced")
JSON_SCALARS = frozenset({str, int, bool, type(None)})


class ContractViolation(Exception):
    """A game has returned something that its interface does not allow."""


@dataclass
class StoppedState:
    """Replaces the state of a match in which the game failed."""

    report: str
    """What went wrong. It is public, so it does not quote an exception's message."""
    traceback: str = ""
    to_move: None = None

    @classmethod
    def after(cls, error: Exception) -> "StoppedState":
        if isinstance(error, ContractViolation):
            return cls(str(error))
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not _is_kortbords(Path(frame.filename))]
        last = (own or frames)[-1]
        where = f"{last.name} ({Path(last.filename).name}, line {last.lineno})"
        what = "did not return from" if isinstance(error, TimeoutError) else "raised {} in"
        report = f"The game {what.format(type(error).__name__)} {where}."
        lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
        return cls(report, "".join(lines))

    def __str__(self) -> str:
        return f"{self.report}\n{self.traceback}".rstrip()


def start(game: AnyGame, seats: int, options: Options, seed: str) -> Any:
    """The opening state, or a `StoppedState`."""
    try:
        with time_limit(SECONDS_FOR_A_MOVE):
            state = game.start(seats, options, seed)
            require(type(state) is game.state_type, "start must return an instance of state_type.")
            _validate_position(game, state, seats)
    except Exception as error:
        return StoppedState.after(error)
    return state


def apply(game: AnyGame, state: Any, move: str, seats: int, turn: int) -> tuple[Any, Effects]:
    """Make the move of this turn. Returns the state or a `StoppedState`, and the move's effects."""
    try:
        with time_limit(SECONDS_FOR_A_MOVE):
            seat, returned = state.to_move, game.apply(state, move)
            effects = NO_EFFECTS if returned is None else returned
            require(isinstance(effects, dict), "apply must return None, or a dict of effects.")
            _validate_json(effects, "What apply returned")
            require(
                effects.keys().isdisjoint(EVENT_FIELDS),
                "What apply returned must not have the keys turn, seat, move or forced.",
            )
            game.conceal({"turn": turn, "seat": seat, "move": move, "forced": False, **effects})
            _validate_position(game, state, seats)
            require(
                state.to_move is None or turn + 1 < game.max_moves,
                f"The match did not end within {game.max_moves:,} moves.",
            )
    except Exception as error:
        return StoppedState.after(error), NO_EFFECTS
    return state, effects


def validate_result(game: AnyGame, state: Any, seats: int) -> None:
    _validate_dict(result := game.result(state), "The result")
    require(_is_by_seat(result.get("places"), seats), "places must have an int for each seat.")
    require(
        result.get("scores") is None or _is_by_seat(result["scores"], seats),
        "scores must be None, or have an int for each seat.",
    )
    require(
        isinstance(reason := result.get("reason", ""), str) and len(reason) <= LONGEST_REASON,
        f"reason must be a text of at most {LONGEST_REASON} characters.",
    )


def _validate_position(game: AnyGame, state: Any, seats: int) -> None:
    for field in fields(state):
        _validate_json(getattr(state, field.name), f"The state's field {field.name}")
    if (to_move := state.to_move) is None:
        validate_result(game, state, seats)
    else:
        require(
            type(to_move) is int and 0 <= to_move < seats,
            f"to_move must be a seat from 0 to {seats - 1}, or None when the match is over.",
        )
        _validate_moves(game, game.legal_moves(state), to_move)
    for seat in (None, *range(seats)):
        _validate_dict(view := game.view(state, seat), "The view")
        for name, value in {"game": game.name, "seat": seat, "to_move": to_move}.items():
            require(view.get(name, value) == value, f"The view's key {name} is Kortbord's own.")


def _validate_moves(game: AnyGame, moves: Any, seat: int) -> None:
    require(isinstance(moves, list), "legal_moves must return a list.")
    require(moves, f"Seat {seat} is to move, but has no legal move.")
    for move in moves:
        require(
            type(move) is str
            and 0 < len(move) <= LONGEST_MOVE
            and move.isprintable()
            and game.normalise(move) == move,
            f"A legal move must be a str of 1 to {LONGEST_MOVE} characters, with single spaces "
            "between its words, and spelled as in the game's notation if it has one.",
        )


def _validate_dict(value: Any, what: str) -> None:
    require(isinstance(value, dict), f"{what} must be a dict.")
    _validate_json(value, what)


def _validate_json(value: Any, what: str) -> None:
    """Require that the value is the same after it has been stored or sent."""
    if (kind := type(value)) is list:
        for item in value:
            _validate_json(item, what)
    elif kind is dict:
        for key, item in value.items():
            if type(key) is not str:
                raise ContractViolation(f"{what} is not JSON, as it has a key that is not a str.")
            _validate_json(item, what)
    elif kind not in JSON_SCALARS and not (kind is float and math.isfinite(value)):
        found = value if kind is float else f"a value of type {kind.__name__}"
        raise ContractViolation(
            f"{what} is not JSON, as it has {found}. "
            "Use only dict, list, str, int, float, bool and None."
        )


def _is_kortbords(file: Path) -> bool:
    package = Path(__file__).parents[1]
    return file.is_relative_to(package) and not file.is_relative_to(package / "rules")


def _is_by_seat(numbers: Any, seats: int) -> bool:
    return isinstance(numbers, list) and [*map(type, numbers)] == [int] * seats


def require(condition: object, message: str) -> None:
    if not condition:
        raise ContractViolation(message)
