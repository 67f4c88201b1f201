"""What a bot is."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from games.engine.game import View

Bot = Callable[[View, list[str], int], str]
"""Chooses a move from its view, its legal moves and a seed for any randomness it wants."""


class BadBot(Exception):
    """A bot that cannot be found or loaded. The message is fit to show to a user."""


class BotFailure(Exception):
    """A bot that gave no move. The message tells its owner why, so no traceback is added."""


@dataclass(slots=True)
class Timed:
    """A bot, and how long it has thought."""

    bot: Bot
    seconds: float = 0

    def __call__(self, view: View, legal_moves: list[str], seed: int) -> str:
        started = perf_counter()
        try:
            return self.bot(view, legal_moves, seed)
        finally:
            self.seconds += perf_counter() - started


def rng_seed(seed: str, seat: int, turn: int) -> int:
    """The seed of a bot's randomness for one turn. It is one-way, so it gives no card away.

    It has 48 bits, so that it survives JSON in languages whose only number is a double.
    """
    digest = hashlib.sha256(f"bot:{seat}:{turn}:{seed}".encode()).digest()
    return int.from_bytes(digest[:6])
