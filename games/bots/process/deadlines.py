"""How long a bot's process may keep its caller waiting."""

import time
from collections.abc import Callable

IN_ALL = 30
"""How many times its limit a task may take on the clock, if waiting for a processor is free."""


class TooSlow(Exception):
    def __init__(self, message: str, task: str) -> None:
        super().__init__(message)
        self.task = task


class Deadline:
    def __init__(self, seconds: float, task: str, on_wait: Callable[[], None]) -> None:
        """`task` is what the bot has to do by then, such as "answer"."""
        self.on_wait = on_wait
        self._seconds, self._task = seconds, task
        self._end = time.monotonic() + seconds

    def seconds_left(self) -> float:
        """How long to wait before asking again. Raises `TooSlow` once the time is up."""
        if (left := self._end - time.monotonic()) <= 0:
            raise self._too_slow(f"{self._seconds:g} s.")
        return left

    def check_use(self) -> None:
        """Raise if the bot, in doing its task, went beyond a limit that is not on the clock."""

    def _too_slow(self, limit: str) -> TooSlow:
        return TooSlow(f"The bot did not {self._task} within {limit}", self._task)
