"""Rebuilding a match's positions and events from its seed and its moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from games.engine.errors import BadMove, BadRecord
from games.engine.game import AnyGame, Event
from games.engine.options import Options
from games.engine.referee import Forfeit, Referee
from games.engine.validation import StoppedState


@dataclass(frozen=True, kw_only=True)
class History:
    """Everything that is needed to replay a match."""

    game: AnyGame
    seats: int
    options: Options
    seed: str
    moves: Sequence[str] = ()
    forced: Sequence[int] = ()
    forfeits: Sequence[Forfeit] = ()
    game_error: StoppedState | None = None
    """What stopped it, if that is known. A game that hangs would take long to fail again."""

    @classmethod
    def of(cls, referee: Referee) -> Self:
        return cls(
            game=referee.game,
            seats=referee.seats,
            options=referee.options,
            seed=referee.seed,
            moves=referee.moves,
            forced=referee.forced,
            forfeits=referee.forfeits,
            game_error=referee.game_error,
        )

    def until(self, turn: int) -> Self:
        """The same match, stopped when `turn` moves had been made."""
        return replace(
            self,
            moves=self.moves[:turn],
            forced=[forced for forced in self.forced if forced < turn],
            forfeits=[forfeit for forfeit in self.forfeits if forfeit["turn"] <= turn],
            game_error=self.game_error if turn >= len(self.moves) else None,
        )

    def replay(self) -> Referee:
        """The match after its last move. Raises `BadRecord` at the first impossible step."""
        referee = self.start()
        for _event in self.events_from(referee):
            pass
        return referee

    def events(self) -> Iterator[Event]:
        """One public event for each move."""
        return self.events_from(self.start())

    def start(self) -> Referee:
        """The match before its first move."""
        if self.game_error and not self.moves:
            return Referee(
                game=self.game,
                options=self.options,
                seed=self.seed,
                state=self.game_error,
                strikes=[0] * self.seats,
            )
        return Referee.start(self.game, self.seats, self.options, self.seed)

    def events_from(self, referee: Referee) -> Iterator[Event]:
        """Play the remaining moves on a referee that is at one of these turns. Yields events."""
        forced = set(self.forced)
        if self.game_error:
            referee.known_stop = len(self.moves) - 1, self.game_error
        try:
            self._resign_seats(referee)
            for turn in range(referee.turn, len(self.moves)):
                yield _step(referee, turn, self.moves[turn], forced=turn in forced)
                if self.forfeits:
                    self._resign_seats(referee)
        except BadMove as error:
            raise BadRecord(f"Turn {referee.turn}: {error}") from error
        if referee.forced != list(self.forced) or referee.forfeits != list(self.forfeits):
            raise BadRecord("The forced moves and forfeits do not follow from the moves.")

    def _resign_seats(self, referee: Referee) -> None:
        for forfeit in self.forfeits:
            if forfeit["turn"] == referee.turn and not referee.has_forfeited(forfeit["seat"]):
                referee.forfeit(forfeit["seat"])


def _step(referee: Referee, turn: int, move: str, *, forced: bool) -> Event:
    if forced and referee.legal_moves()[:1] != [move]:
        raise BadMove(f"{move!r} is marked as forced but is not the first legal move.")
    if forced:
        referee.force()
    else:
        referee.play(move)
    return referee.event(turn)
