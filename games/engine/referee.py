"""The referee, through which requests, workers, the arena and replays all play matches."""

import marshal
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypedDict

from games.engine import validation
from games.engine.errors import IllegalMove
from games.engine.game import NO_EFFECTS, AnyGame, Effects, Event, Result, View
from games.engine.options import Options, clean_options
from games.engine.ranking import places
from games.engine.validation import GAME_ERROR, StoppedState

STRIKES_TO_FORFEIT = 3
_OVER = "The match is over."


class Forfeit(TypedDict):
    seat: int
    turn: int
    """How many moves had been made."""


@dataclass(slots=True, kw_only=True)
class Referee:
    """A game's state, plus what all games share: the move log, forced moves and forfeits."""

    game: AnyGame
    options: Options
    seed: str
    state: Any
    """The game's own state. Change it only by moves made here, or `_listed` goes stale."""
    strikes: list[int]
    """By seat, how many of its latest moves in a row were forced."""
    moves: list[str] = field(default_factory=list)
    forced: list[int] = field(default_factory=list)
    forfeits: list[Forfeit] = field(default_factory=list)
    known_stop: tuple[int, StoppedState] | None = field(default=None, compare=False, repr=False)
    """In a replay, the turn at which the game is known to fail. It is then not called again."""
    _listed: list[str] | None = field(default=None, init=False, compare=False, repr=False)
    """A cache of this turn's legal moves, so that validating a move does not list them again."""
    _noted: list[tuple[int, bool, Effects]] = field(default_factory=list, compare=False, repr=False)
    """For each move that was made here: the seat, whether it was forced, and its effects."""

    @classmethod
    def start(cls, game: AnyGame, seats: int, options: Mapping[str, object], seed: str) -> Self:
        game.check_seats(seats)
        cleaned = clean_options(game.options, options)
        if game.validate:
            state = validation.start(game, seats, cleaned, seed)
        else:
            state = game.start(seats, cleaned, seed)
        return cls(game=game, options=cleaned, seed=seed, state=state, strikes=[0] * seats)

    @property
    def seats(self) -> int:
        return len(self.strikes)

    @property
    def turn(self) -> int:
        return len(self.moves)

    @property
    def to_move(self) -> int | None:
        return None if self.forfeits and self._one_seat_remains else self.state.to_move

    @property
    def first_event(self) -> int:
        """The first turn whose event is available. Events before a snapshot need a replay."""
        return len(self.moves) - len(self._noted)

    @property
    def game_error(self) -> StoppedState | None:
        """Why the match was stopped, if the game has failed."""
        return self.state if isinstance(self.state, StoppedState) else None

    @property
    def _one_seat_remains(self) -> bool:
        return len(self.forfeits) == self.seats - 1

    def has_forfeited(self, seat: int) -> bool:
        return any(forfeit["seat"] == seat for forfeit in self.forfeits)

    def legal_moves(self) -> list[str]:
        if self.to_move is None:
            return []
        self._listed = self.game.legal_moves(self.state)
        return self._listed.copy()  # A bot may change the list that it is given.

    def view(self, seat: int | None) -> View:
        """The table as `seat` sees it, or as a spectator does for None."""
        game, state = self.game, self.state
        is_stopped = type(state) is StoppedState
        return {
            "game": game.name,
            "options": self.options.copy(),
            "seat": seat,
            "to_move": self.to_move if self.forfeits else state.to_move,
            **({GAME_ERROR: state.report} if is_stopped else game.view(state, seat)),
        }

    def event(self, turn: int) -> Event:
        """The public event of a turn, which must be `first_event` or later."""
        seat, forced, effects = self._noted[turn - len(self.moves)]
        return {"turn": turn, "seat": seat, "move": self.moves[turn], "forced": forced, **effects}

    def state_fields(self) -> dict[str, Any]:
        return {each.name: getattr(self.state, each.name) for each in fields(self.state)}

    def copy(self) -> Self:
        """An independent copy, in which moves do not affect this referee."""
        # A state is plain data, for which marshal is the fastest deep copy.
        state = type(self.state)(**marshal.loads(marshal.dumps(self.state_fields())))
        return replace(
            self,
            state=state,
            strikes=self.strikes.copy(),
            moves=self.moves.copy(),
            forced=self.forced.copy(),
            forfeits=self.forfeits.copy(),
            _noted=self._noted.copy(),
        )

    def play(self, text: str) -> Effects:
        """Make the move that the seat chose. A `BadMove` changes nothing."""
        seat = self.to_move if self.forfeits else self.state.to_move  # A property is slower.
        if seat is None:
            raise IllegalMove(_OVER)
        if self.forfeits and self.has_forfeited(seat):
            raise IllegalMove(f"Seat {seat} has forfeited, so its move must be a forced one.")
        legal, move = self._listed or self.game.legal_moves(self.state), text
        if move not in legal and (move := self.game.normalise(text)) not in legal:
            raise IllegalMove(f"{move!r} is not legal now. Legal moves: {', '.join(legal)}.")
        self.strikes[seat] = 0
        return self._apply(seat, move, False)

    def force(self) -> Effects:
        """Make the first legal move for a seat that failed to choose."""
        if (seat := self.to_move) is None:
            raise IllegalMove(_OVER)
        self.forced.append(self.turn)
        effects = self._apply(seat, self.game.legal_moves(self.state)[0], True)
        self.strikes[seat] += 1
        if self.strikes[seat] == STRIKES_TO_FORFEIT:
            self._record_forfeit(seat)
        return effects

    def forfeit(self, seat: int) -> None:
        if self.to_move is None:
            raise IllegalMove(_OVER)
        if seat not in range(self.seats):
            raise IllegalMove(f"There is no seat {seat} to forfeit.")
        self._record_forfeit(seat)

    def play_forfeited_seats(self) -> None:
        """Force moves until the match ends or a seat that is still competing is to move."""
        while self.forfeits and (seat := self.to_move) is not None and self.has_forfeited(seat):
            self.force()

    def result(self) -> Result | None:
        if self.to_move is not None:
            return None
        result = self._result_of_game()
        if self.forfeits:
            keys = [(0, place) for place in result["places"]]
            for order, forfeit in enumerate(self.forfeits):
                keys[forfeit["seat"]] = (1, -order)
            result["places"] = places(keys)
            if self._one_seat_remains:
                result["reason"] = "forfeit"
        return result

    def _result_of_game(self) -> Result:
        """The game's own result, or a tie if it cannot give one."""
        game, state = self.game, self.state
        if not self.game_error:
            if not game.validate or state.to_move is None:
                return game.complete_result(state)
            with suppress(Exception):  # Forfeits have ended the match, and they decide the places.
                validation.validate_result(game, state, self.seats)
                return game.complete_result(state)
        return {"places": [1] * self.seats, "scores": None, "reason": GAME_ERROR}

    def _apply(self, seat: int, move: str, forced: bool) -> Effects:
        game = self.game
        if not game.validate:
            effects = game.apply(self.state, move) or NO_EFFECTS
        elif self.known_stop and self.known_stop[0] == self.turn:
            self.state, effects = self.known_stop[1], NO_EFFECTS
        else:
            self.state, effects = validation.apply(game, self.state, move, self.seats, self.turn)
        self.moves.append(move)
        self._listed = None
        self._noted.append((seat, forced, effects))
        return effects

    def _record_forfeit(self, seat: int) -> None:
        if not self.has_forfeited(seat):
            self.forfeits.append({"seat": seat, "turn": self.turn})
