"""Keeping bot files running between uses, as starting one takes far longer than a move."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from games.bots.process.files import FileBot


class BotPool:
    """Stops the bots that have rested too long, and the longest resting when they are too many."""

    def __init__(self, most: int, idle_seconds: float) -> None:
        self._most, self._idle_seconds = most, idle_seconds
        self._resting: dict[Hashable, tuple[FileBot, float]] = {}
        """Each bot and when it was last used, in that order."""
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    @contextmanager
    def borrow(self, key: Hashable, new: Callable[[], FileBot]) -> Iterator[FileBot]:
        """The bot that was last lent under this key, or a new one. Borrow a key once at a time."""
        with self._lock:
            bot = self._resting.pop(key)[0] if key in self._resting else new()
        try:
            yield bot
        finally:
            with self._lock:
                self._resting[key] = bot, time.monotonic()
                self._trim()

    def close(self) -> None:
        with self._lock:
            while self._resting:
                self._resting.popitem()[1][0].close()

    def _trim(self) -> None:
        """Stop the bots that must go, and set the timer for the next. Needs the lock."""
        while self._resting:
            key, (bot, used) = next(iter(self._resting.items()))
            seconds_left = used + self._idle_seconds - time.monotonic()
            if seconds_left > 0 and len(self._resting) <= self._most:
                if self._timer is None:
                    self._timer = threading.Timer(seconds_left, self._on_timer)
                    self._timer.daemon = True
                    self._timer.start()
                return
            del self._resting[key]
            bot.close()

    def _on_timer(self) -> None:
        with self._lock:
            self._timer = None
            self._trim()
