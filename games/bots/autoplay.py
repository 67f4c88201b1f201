"""Letting bots take their turns. A bot gets what its seat could know, never the state."""

import secrets
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any, NamedTuple, Self

from games.bots.bot import (
    Bot,
    BotFailure,
    BotForfeit,
    MoveRequest,
    SeatContext,
    TimeUsed,
    ask,
    context_id,
    rng_seed,
)
from games.engine.errors import BadMove
from games.engine.game import Event
from games.engine.referee import Referee
from games.engine.replay import History


class Fault(NamedTuple):
    """Why a bot's move was forced."""

    seat: int
    turn: int
    reason: str


@dataclass(eq=False, kw_only=True)
class LocalSeatContext(SeatContext):
    """A seat in a match that is being played in this process."""

    referee: Referee
    replay_from: Callable[[int], Iterable[Event]] | None = None
    """A quicker way than a whole replay to the events that the referee has not seen."""

    @property
    def is_over(self) -> bool:
        return self.referee.to_move is None

    def events_since(self, turn: int) -> list[Event]:
        if turn >= self.referee.first_event:
            return [self.referee.event(each) for each in range(turn, self.referee.turn)]
        if self.replay_from:
            return list(self.replay_from(turn))
        return list(islice(History.of(self.referee).events(), turn, None))

    def continues(self, earlier: Self, turn: int) -> bool:
        # A worker's moves are thrown away if the match changed meanwhile, and may then differ.
        return earlier is self or self._play_before(turn) == earlier._play_before(turn)

    def _play_before(self, turn: int) -> tuple[Sequence[str], Sequence[int]]:
        history = History.of(self.referee).until(turn)
        return history.moves, history.forced


def seat_contexts(
    referee: Referee,
    match: str = "",
    *,
    shared_deal: bool = False,
    time_used: Sequence[Sequence[float]] | None = None,
    **details: Any,
) -> list[SeatContext]:
    """A context for each seat. `match` and `time_used` let a match go on under a new referee.

    A bot has each seat once in a rotation. So where those matches share their deals, a process for
    each seat keeps it from carrying the cards from one to the next.
    """
    match = match or secrets.token_hex(8)
    return [
        LocalSeatContext(
            id=context_id(match, seat),
            process_index=seat if shared_deal else 0,
            referee=referee,
            used=TimeUsed(*time_used[seat]) if time_used else TimeUsed(),
            **details,
        )
        for seat in range(referee.seats)
    ]


class BotMatch:
    """A match with the bots at its seats. A seat that is played elsewhere has None."""

    def __init__(
        self, referee: Referee, bots: Sequence[Bot | None], contexts: Sequence[SeatContext] = ()
    ) -> None:
        self.referee, self.bots = referee, bots
        self.contexts = contexts or seat_contexts(referee)
        self.faults: list[Fault] = []
        self.first_turn = referee.turn
        self._find_mover()

    @property
    def goes_on(self) -> bool:
        """Whether a bot is to move."""
        return self.bot is not None

    @property
    def time_used(self) -> list[list[float]] | None:
        """Each seat's `TimeUsed`, as `seat_contexts` takes it. None if no seat has used any."""
        used = [[round(seconds, 6) for seconds in astuple(each.used)] for each in self.contexts]
        return used if any(map(any, used)) else None

    def play(self, keep_going: Callable[[], bool], most_moves: int = sys.maxsize) -> bool:
        """Play while a bot is to move. False if `keep_going` has said to stop."""
        for _ in range(most_moves):
            if not self.goes_on:
                break
            self.take_turn(self.move_request())
            if not keep_going():
                return False
        return True

    def move_request(self) -> MoveRequest:
        """For the bot that is to move."""
        return move_request_at(self.referee, self.seat, self.contexts[self.seat])

    def take_turn(self, move_request: MoveRequest) -> None:
        """Ask the bot, and make its move or else a forced one."""
        assert self.bot is not None
        referee = self.referee
        try:
            referee.play(ask(self.bot, *move_request))
        except (BotFailure, BadMove) as failure:
            self.faults.append(Fault(self.seat, referee.turn, str(failure)))
            if isinstance(failure, BotForfeit):
                referee.forfeit(self.seat)
            else:
                referee.force()
        if referee.forfeits:
            referee.play_forfeited_seats()
        self._find_mover()

    def _find_mover(self) -> None:
        seat = self.referee.to_move
        self.seat, self.bot = seat or 0, None if seat is None else self.bots[seat]


def autoplay(
    referee: Referee,
    bots: Sequence[Bot | None],
    keep_going: Callable[[], bool] = lambda: True,
    contexts: Sequence[SeatContext] = (),
) -> list[Fault]:
    """Play until the match ends, a seat with no bot is to move, or `keep_going` says to stop."""
    match = BotMatch(referee, bots, contexts)
    match.play(keep_going)
    return match.faults


def move_request_at(referee: Referee, seat: int, context: SeatContext) -> MoveRequest:
    """For the seat that is to move."""
    seed = rng_seed(referee.seed, seat, referee.turn)
    return MoveRequest(referee.view(seat), referee.legal_moves(), seed, context)
