"""Holding a process to its processor time and its memory, as Linux counts them."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import Popen

from games.bots.process.bank import processor_seconds, threads_of
from games.bots.process.deadlines import IN_ALL, Deadline
from games.bots.process.sandbox import limits
from games.bots.process.sandbox.limits import MEGABYTE, OverLimit
from games.bots.process.settings import BotSettings

LOOK_SECONDS = 0.02

_OWN_MEMORY = re.compile(rb"(?m)^(?:RssAnon|RssShmem|VmPTE|VmSwap):\s+(\d+) kB")
_WANTS_TO_RUN = re.compile(rb"(?m)^State:\s+[RD]")


class ResourceMonitor:
    def __init__(self, process: Popen[bytes], settings: BotSettings) -> None:
        self.settings = settings
        self.used = 0.0
        """The seconds of all its threads, at the last reading."""
        self.memory = 0
        self._process, self._used_at_look = process, 0.0

    def read(self) -> None:
        """Bring `used` up to date. Memory takes time to fill, so look at it only after some."""
        if self._process.returncode is None:
            self.used = processor_seconds(self._process.pid)
        if self.used - self._used_at_look > LOOK_SECONDS:
            self.look()

    def look(self) -> bool:
        """Whether a thread runs, or waits only for a processor or a disk. Raises `OverLimit`.

        The kernel's own limit counts only memory that can be written to, which a bot can change.
        """
        self._used_at_look, statuses = self.used, []
        # Every thread is asked, as the first says nothing of memory once it has ended.
        for thread in threads_of(self._process.pid) if self._process.returncode is None else ():
            with suppress(FileNotFoundError, ProcessLookupError):
                statuses.append((thread / "status").read_bytes())
        kilobytes = (sum(map(int, _OWN_MEMORY.findall(each))) for each in statuses)
        self.memory = 1024 * max(kilobytes, default=0)
        if len(statuses) > limits.THREADS:  # Several may be given leave at the same moment.
            raise OverLimit(f"The bot started more than its {limits.THREADS} threads.")
        if self.memory > self.settings.memory_mb * MEGABYTE:
            raise OverLimit(f"The bot used more than its {self.settings.memory_mb} MB of memory.")
        return any(map(_WANTS_TO_RUN.search, statuses))


class ProcessorDeadline(Deadline):
    """A limit on the bot's own processor time, so that a busy machine costs it nothing.

    It counts from the last reading, so whatever the bot used after its last answer is charged too.
    """

    def __init__(
        self, monitor: ResourceMonitor, seconds: float, task: str, on_wait: Callable[[], None]
    ) -> None:
        super().__init__(IN_ALL * seconds, task, on_wait)
        self._monitor, self._allowed, self._most_used = monitor, seconds, monitor.used + seconds
        self._looked, self._asleep = time.monotonic(), 0.0

    def seconds_left(self) -> float:
        if (since := time.monotonic() - self._looked) >= LOOK_SECONDS:
            self._looked += since
            is_busy = self._monitor.look()
            self.check_use()
            # A longer gap means that this process was kept waiting, which says nothing of the bot.
            self._asleep += 0 if is_busy else min(since, 2 * LOOK_SECONDS)
            most = max(self._allowed, limits.ASLEEP * self._monitor.settings.seconds)
            if self._asleep > most:
                raise self._too_slow(f"{most:g} s of sleeping or waiting.")
        return min(super().seconds_left(), LOOK_SECONDS)

    def check_use(self) -> None:
        self._monitor.read()
        if self._monitor.used > self._most_used:
            raise self._too_slow(f"{self._allowed:g} s of processor time.")
