"""Bots as functions, and functions as bots."""

import traceback
import weakref
from bdb import BdbQuit
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from random import Random
from typing import Any, Self

from games.bots.bot import BadBot, Bot, BotFailure, Clock, SeatContext, StatefulBot, ask, context_id
from games.bots.loading import load_bot
from games.bots.process.bank import own_seconds
from games.bots.process.choose_function import takes
from games.bots.process.files import FileBot
from games.bots.process.settings import BotSettings
from games.engine.game import Event, View

SEED_BITS = 48

AnyBot = str | PathLike[str] | Callable[..., Any]


@dataclass(eq=False, kw_only=True)
class HistorySeatContext(SeatContext):
    """A seat of which nothing is known but the history that a caller gives."""

    history: list[Event] = field(default_factory=list)

    def events_since(self, turn: int) -> list[Event]:
        return self.history[turn:]

    def continues(self, earlier: Self, turn: int) -> bool:
        return self.history[:turn] == earlier.history[:turn]


class BotFunction:
    """A bot that is called as `choose` is. Any process of its own ends with it, or at `close`."""

    def __init__(self, spec: str, settings: BotSettings) -> None:
        self.spec, self.settings = spec, settings
        self._bot = load_bot(spec, settings)
        if isinstance(self._bot, FileBot):
            weakref.finalize(self, self._bot.close)
            self._bot.start()

    def __reduce__(self) -> tuple[type[Self], tuple[str, BotSettings]]:
        return type(self), (self.spec, self.settings)

    def __repr__(self) -> str:
        return f"<bot {self.spec}>"

    def __call__(
        self,
        view: View,
        legal_moves: Sequence[str],
        rng: Random,
        history: Sequence[Event] | None = None,
        clock: Clock | None = None,
    ) -> str:
        if history is None and self._needs_history:
            raise TypeError(f"{self.spec} takes history, so pass that too.")
        if not legal_moves:
            raise ValueError("There is no legal move to choose from, as the match is over.")
        context = HistorySeatContext(
            id=context_id("given", view["seat"]), history=list(history or ())
        )
        if clock:
            context.move_seconds, context.match_seconds = clock["move"], clock["match"]
        return ask(self._bot, view, list(legal_moves), rng.getrandbits(SEED_BITS), context)

    def close(self) -> None:
        if isinstance(self._bot, FileBot):
            self._bot.close()

    @property
    def _needs_history(self) -> bool:
        if isinstance(self._bot, FileBot):
            return self._bot.needs_history
        return isinstance(self._bot, StatefulBot) and self._bot.wants_history


def bot(spec: str | PathLike[str], *, python: str | None = None) -> BotFunction:
    """A built-in, or a bot's file, folder or zip, as a function with `choose`'s arguments.

    It raises `BadBot` if there is no such bot, and a call raises `BotFailure` if it gives no move.

    >>> from games.library.match import new_match
    >>> match, choose = new_match("lama", seed="example"), bot("search:simulations=50")
    >>> choose(match.view(0), match.legal_moves(), Random(1), match.history)
    'play 4'
    """
    return BotFunction(as_spec(spec), BotSettings.from_environment(python=python))


def as_spec(spec: str | PathLike[str]) -> str:
    """A path is always a file's, even if a built-in has that name."""
    text = fspath(spec)
    return f"./{text}" if not isinstance(spec, str) and Path(text).name == text else text


class FunctionBot(StatefulBot):
    """A `choose` function, which plays in this process and is never stopped for being slow."""

    def __init__(
        self,
        choose: Callable[..., Any],
        seconds: float = BotSettings.seconds,
        params: Mapping[str, object] | None = None,
    ) -> None:
        """`seconds` is the limit for a move that its clock shows."""
        self._choose, self._seconds = choose, seconds
        self._takes_history, self._takes_clock = takes(choose, "history"), takes(choose, "clock")
        self._params = dict(params or {}) if takes(choose, "params") else None
        self._histories: weakref.WeakKeyDictionary[SeatContext, list[Event]] = (
            weakref.WeakKeyDictionary()
        )

    @property
    def wants_history(self) -> bool:
        return self._takes_history

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        extra: dict[str, object] = {}
        if self._takes_history:
            history = self._histories.setdefault(context, [])
            history += deepcopy(context.events_since(len(history)))
            extra["history"] = history.copy()
        if self._takes_clock:
            extra["clock"] = context.clock(self._seconds)
        if self._params is not None:
            extra["params"] = self._params.copy()
        began = None if context.match_seconds is None else own_seconds()
        try:
            move = self._choose(view, legal_moves, Random(seed), **extra)
        except BdbQuit:  # Its author has left the debugger.
            raise KeyboardInterrupt from None
        except Exception as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            raise BotFailure("".join(traceback.format_exception(None, error, frames))) from None
        finally:
            if began is not None:
                context.used.bank += max(0, own_seconds() - began)
        if not isinstance(move, str):
            raise BotFailure(f"choose returned {move!r}, which is not a move's text.")
        return str(move)


def label_of(bot: AnyBot) -> str:
    if isinstance(bot, BotFunction):
        return bot.spec
    return getattr(bot, "__name__", type(bot).__name__) if callable(bot) else str(bot)


def as_player(bot: AnyBot, seconds: float = BotSettings.seconds) -> str | Bot:
    if isinstance(bot, BotFunction):
        return load_bot(bot.spec, bot.settings)
    if isinstance(bot, str | PathLike):
        return as_spec(bot)
    if not callable(bot):
        raise BadBot(f"{bot!r} is neither a bot's name, nor a path, nor a function.")
    return FunctionBot(bot, seconds)
