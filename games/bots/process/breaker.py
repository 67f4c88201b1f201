"""Giving up on a bot that keeps hanging or crashing, as each of those costs a worker seconds."""

import time
from collections import deque

from games.bots.bot import BotForfeit

BREAKDOWNS, AMONG_MOVES = 6, 20
PAUSE_SECONDS = 600


class Breaker:
    def __init__(self) -> None:
        self._latest: deque[bool] = deque(maxlen=AMONG_MOVES)
        """For each move, whether the bot's process did not survive it."""
        self._until, self._reason = 0.0, ""

    def check(self) -> None:
        if self._until and time.monotonic() < self._until:
            raise BotForfeit(
                f"The bot hung or crashed in {BREAKDOWNS} of {AMONG_MOVES} moves, so it forfeits "
                f"at once for {PAUSE_SECONDS // 60} minutes. The last time:\n{self._reason}"
            )

    def note(self, breakdown: str | None) -> None:
        """Count a move, with the reason if the process had to be started again."""
        self._latest.append(breakdown is not None)
        if breakdown is not None and sum(self._latest) >= BREAKDOWNS:
            self._until, self._reason = time.monotonic() + PAUSE_SECONDS, breakdown
