"""Keeping bot files running between uses, as starting one takes far longer than a move."""

import random
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

from games.bots.process.files import FileBot

LEAST_BYTES = 4 << 20
"""What any process counts for, since it also holds open files and what the kernel keeps for it."""

IDLE_TIME_PER_START = 100
"""A bot that is slow to start is kept for this many times as long as that took."""


class IdleBot(NamedTuple):
    bot: FileBot
    until: float
    size: int


class BotPool:
    """Stops the bots that have been idle too long, and any while they hold too much memory."""

    def __init__(self, most_bytes: int, idle_seconds: float) -> None:
        self._most_bytes, self._idle_seconds = most_bytes, idle_seconds
        self._idle: dict[Hashable, IdleBot] = {}
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    @contextmanager
    def borrow(self, key: Hashable, new: Callable[[], FileBot]) -> Iterator[FileBot]:
        """The bot that was last lent under this key, or a new one. Borrow a key once at a time."""
        with self._lock:
            bot = self._idle.pop(key).bot if key in self._idle else new()
        try:
            yield bot
        finally:
            idle_seconds = max(self._idle_seconds, IDLE_TIME_PER_START * bot.start_seconds)
            size = max(sum(map(_own_memory, bot.pids)), bot.memory_seen)
            with self._lock:
                self._make_room(size)
                self._idle[key] = IdleBot(bot, time.monotonic() + idle_seconds, size)
                self._set_timer()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.popitem()[1].bot.close()

    def _make_room(self, size: int) -> None:
        # Evict at random. In a round robin, the least recently used bot is needed next.
        while self._idle and size + sum(r.size for r in self._idle.values()) > self._most_bytes:
            self._idle.pop(random.choice(list(self._idle))).bot.close()

    def _set_timer(self) -> None:
        if self._idle and self._timer is None:
            self._timer = threading.Timer(self._idle_seconds / 4, self._stop_idle_bots)
            self._timer.daemon = True
            self._timer.start()

    def _stop_idle_bots(self) -> None:
        with self._lock:
            now, self._timer = time.monotonic(), None
            for key in [key for key, idle in self._idle.items() if idle.until <= now]:
                self._idle.pop(key).bot.close()
            self._set_timer()


def _own_memory(pid: int) -> int:
    with suppress(psutil.Error):
        memory = psutil.Process(pid).memory_info()
        return max(LEAST_BYTES, int(memory.rss - getattr(memory, "shared", 0)))
    return LEAST_BYTES
