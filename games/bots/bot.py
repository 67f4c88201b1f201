"""What a bot is, and how one is asked for a move."""

import hashlib
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple, Self, TypedDict

from games.engine.game import Event, View

EMPTY_BANK_SECONDS = 0.02
"""What a move may take beyond its seat's time bank, so that quick moves can finish the match."""


class BadBot(Exception):
    """A bot that cannot be found or loaded. The message is fit to show to a user."""


class MissingRuntime(BadBot):
    """A bot that needs `program`, such as node, which this machine does not have."""

    def __init__(self, message: str, program: str = "") -> None:
        super().__init__(message)
        self.program = program


class BotFailure(Exception):
    """A bot that gave no move. The message tells its owner why, so no traceback is added."""


class BotForfeit(BotFailure):
    """A failure that forfeits the seat at once."""


class Clock(TypedDict):
    """What a bot is told of its time, in seconds."""

    move: float
    """The limit for this move."""
    match: float | None
    """What is left in its time bank, or None if the match has no bank."""


@dataclass
class TimeUsed:
    """The seconds that a seat has used of its limits for one match."""

    bank: float = 0
    restarts: float = 0
    """How long the processes that it lost had taken to start."""


@dataclass(eq=False, kw_only=True)
class SeatContext:
    """One seat of one match: where its bot gets the history, and what the bot has cost."""

    id: str = ""
    process_index: int = 0
    """Which of a bot file's processes plays this seat. The processes share no memory."""
    on_wait: Callable[[], None] = lambda: None
    """Called now and then while the bot's process keeps its caller waiting."""
    seconds: float = 0
    """The wall time of the bot's moves under this context, with any loading."""
    loading_seconds: float = 0
    """The wall time in which the bot's processes started and loaded under this context."""
    move_times: list[float] = field(default_factory=list)
    """The wall time of each move, without any loading."""
    move_seconds: float | None = None
    """The time for the next move, if the caller sets it and not the bot's settings."""
    match_seconds: float | None = None
    """The size of the seat's time bank. House bots ignore it, so a seed decides their moves."""
    used: TimeUsed = field(default_factory=TimeUsed)

    def clock(self, usual_seconds: float) -> Clock:
        """The clock for the next move of a bot whose settings allow `usual_seconds` a move."""
        move = usual_seconds if self.move_seconds is None else self.move_seconds
        if self.match_seconds is None:
            return {"move": move, "match": None}
        left = max(0.0, self.match_seconds - self.used.bank)
        return {"move": min(move, round(left + EMPTY_BANK_SECONDS, 4)), "match": round(left, 4)}

    @property
    def is_over(self) -> bool:
        return False

    def events_since(self, turn: int) -> list[Event]:
        return []

    def continues(self, earlier: Self, turn: int) -> bool:
        """Whether the events before `turn` are those of an earlier context with this id."""
        return earlier is self


class MoveRequest(NamedTuple):
    """The arguments for one move of a bot."""

    view: View
    legal_moves: list[str]
    seed: int
    context: SeatContext


class StatefulBot:
    """A bot that keeps state between moves. Any error but `BotFailure` is its caller's fault."""

    is_ahead = False
    """Whether it is at work on questions that it was sent ahead."""

    @property
    def wants_history(self) -> bool:
        raise NotImplementedError

    @property
    def interleaves(self) -> bool:
        """Whether it may be given several matches at once, and gains by `sent_ahead`."""
        return False

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        raise NotImplementedError

    def sent_ahead(self, move_requests: Sequence[MoveRequest]) -> AbstractContextManager[None]:
        """Send one process the requests that the block will then make, in the same order."""
        return nullcontext()


PlainBot = Callable[[View, list[str], int], str]
"""Chooses a move from its view, its legal moves and a seed for any randomness it wants."""

Bot = PlainBot | StatefulBot


def ask(bot: Bot, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
    """The bot's move, not yet checked. Raises `BotFailure` if it gives none."""
    started, loaded = perf_counter(), context.loading_seconds
    try:
        if isinstance(bot, StatefulBot):
            return bot(view, legal_moves, seed, context)
        try:
            return bot(view, legal_moves, seed)
        except BotFailure:
            raise
        except Exception:
            raise BotFailure(traceback.format_exc()) from None
    finally:
        seconds = perf_counter() - started
        context.seconds += seconds
        context.move_times.append(seconds - (context.loading_seconds - loaded))


def context_id(match: str, seat: int) -> str:
    """An id for one seat of one match, which tells a bot neither."""
    return hashlib.sha256(f"sitting:{seat}:{match}".encode()).hexdigest()[:16]


def rng_seed(seed: str, seat: int, turn: int) -> int:
    """The seed of a bot's randomness for one turn. It is one-way, so it gives no card away.

    It has 48 bits, so that it survives JSON in languages whose only number is a double.
    """
    digest = hashlib.sha256(f"bot:{seat}:{turn}:{seed}".encode()).digest()
    return int.from_bytes(digest[:6])
