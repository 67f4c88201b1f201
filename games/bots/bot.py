"""What a bot is, and how one is asked for a move."""

import hashlib
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple, Self

from games.engine.game import Event, View


class BadBot(Exception):
    """A bot that cannot be found or loaded. The message is fit to show to a user."""


class BotFailure(Exception):
    """A bot that gave no move. The message tells its owner why, so no traceback is added."""


class GivenUp(BotFailure):
    """A bot that is not worth asking any more, so that its seat forfeits."""


@dataclass(eq=False, kw_only=True)
class Sitting:
    """One seat of one match: where its bot gets the history, and what the bot has cost."""

    id: str = ""
    lane: int = 0
    """A bot file has a process for each lane, so that it remembers nothing from another."""
    on_wait: Callable[[], None] = lambda: None
    """Called now and then while the bot's process keeps its caller waiting."""
    seconds: float = 0

    @property
    def is_over(self) -> bool:
        return False

    def events_since(self, turn: int) -> list[Event]:
        return []

    def continues(self, earlier: Self, turn: int) -> bool:
        """Whether the events before `turn` are those of an earlier sitting with this id."""
        return earlier is self


class Question(NamedTuple):
    """All that a bot is asked with."""

    view: View
    legal_moves: list[str]
    seed: int
    sitting: Sitting


class Follower:
    """A bot that may follow a whole match. Any error but `BotFailure` is its caller's fault."""

    is_ahead = False
    """Whether it is at work on questions that it was sent ahead."""

    @property
    def wants_history(self) -> bool:
        raise NotImplementedError

    @property
    def interleaves(self) -> bool:
        """Whether it may be given several matches at once, and gains by `sent_ahead`."""
        return False

    def __call__(self, view: View, legal_moves: list[str], seed: int, sitting: Sitting) -> str:
        raise NotImplementedError

    def sent_ahead(self, questions: Sequence[Question]) -> AbstractContextManager[None]:
        """Let it start on the questions, all of one lane, that the block then asks in order."""
        return nullcontext()


PlainBot = Callable[[View, list[str], int], str]
"""Chooses a move from its view, its legal moves and a seed for any randomness it wants."""

Bot = PlainBot | Follower


def ask(bot: Bot, view: View, legal_moves: list[str], seed: int, sitting: Sitting) -> str:
    """The bot's move, not yet checked. Raises `BotFailure` if it gives none."""
    started = perf_counter()
    try:
        if isinstance(bot, Follower):
            return bot(view, legal_moves, seed, sitting)
        try:
            return bot(view, legal_moves, seed)
        except BotFailure:
            raise
        except Exception:
            raise BotFailure(traceback.format_exc()) from None
    finally:
        sitting.seconds += perf_counter() - started


def sitting_id(match: str, seat: int) -> str:
    """An id for one seat of one match, which tells a bot neither."""
    return hashlib.sha256(f"sitting:{seat}:{match}".encode()).hexdigest()[:16]


def rng_seed(seed: str, seat: int, turn: int) -> int:
    """The seed of a bot's randomness for one turn. It is one-way, so it gives no card away.

    It has 48 bits, so that it survives JSON in languages whose only number is a double.
    """
    digest = hashlib.sha256(f"bot:{seat}:{turn}:{seed}".encode()).digest()
    return int.from_bytes(digest[:6])
