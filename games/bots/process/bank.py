"""Measuring what a move takes from a time bank: processor time and sleep.

Processor time is read from the kernel. Sleep is sampled while the answer is awaited, so a delay in
this process is never taken for the bot's sleep. Systems other than Linux count wall time.
"""

import math
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

from games.bots.bot import EMPTY_BANK_SECONDS, SeatContext
from games.bots.process.deadlines import IN_ALL, Deadline
from games.bots.process.pipes import BotProcess

IS_LINUX = sys.platform == "linux"
OVERDRAFT_SECONDS = 0.05
"""How far a seat may overrun its bank and allowances. What later moves leave unused repays that.

A runtime's compiler or garbage collector now and then takes more than one allowance.
"""
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.001, 0.02
INTERVAL_SHARE = 0.1
"""The interval between samples is this share of the time used, within the bounds above."""

_WANTS_TO_RUN = re.compile(rb"\) [RD] [^)]*$")


def processor_seconds(pid: int) -> float:
    """The processor time of all threads of a process. Only for Linux."""
    # The number of its clock, as clock_getcpuclockid(3) would give it.
    return time.clock_gettime(~pid << 3 | 2)


def threads_of(pid: int) -> list[Path]:
    return list(Path(f"/proc/{pid}/task").iterdir())


def own_seconds() -> float:
    """A monotonic clock that stands still while the calling thread waits for a processor."""
    with suppress(OSError):
        waited = int(Path("/proc/thread-self/schedstat").read_bytes().split()[1])
        return time.monotonic() - waited / 1e9
    return time.monotonic()


class BankDeadline(Deadline):
    """The limit for one move of a seat that has a time bank. It charges the bank as it counts."""

    def __init__(
        self, process: BotProcess, context: SeatContext, usual_seconds: float, extra: float
    ) -> None:
        """`extra` seconds are added for a process that may still be loading.

        They are free unless the seat has lost a process, or it could gain time by crashing.
        """
        assert context.match_seconds is not None
        super().__init__(IN_ALL * (usual_seconds + extra), "answer", self._call_back)
        self._pid, self._seat, self._bank = process.pid, context.used, context.match_seconds
        self._free, self._charged_before = 0 if context.used.restarts else extra, context.used.bank
        for_move = usual_seconds if context.move_seconds is None else context.move_seconds
        left = self._bank + OVERDRAFT_SECONDS - self._charged_before
        self._allowed = min(for_move + extra, max(0, left + extra) + EMPTY_BANK_SECONDS)
        self._usual_limit = min(for_move, max(0, left) + EMPTY_BANK_SECONDS)
        told = context.clock(usual_seconds)["move"]
        cause = ", as its time bank for this match ran out" if told < for_move else ""
        self._limit = f"{round(told + extra, 3):g} s{cause}."
        self._processor = self._asleep = 0.0
        self._read_processor()
        self._at_start = self._at_count = self._processor
        self._was_asleep = not IS_LINUX
        # This lets a sandboxed process run, and holds it to its limits on memory and threads.
        self._others = process.deadline(math.inf, "answer", context.on_wait)
        self._sampled = self._counted = time.monotonic()

    def seconds_left(self) -> float:
        if time.monotonic() - self._sampled >= self._interval:
            self._was_asleep, self._sampled = self._is_asleep(), time.monotonic()
            self._count(has_sampled=True)
        return min(super().seconds_left(), self._others.seconds_left(), self._interval)

    def check_use(self) -> None:
        self._others.check_use()
        self._count(has_sampled=False)

    @property
    def _used(self) -> float:
        return self._processor - self._at_start + self._asleep

    @property
    def _interval(self) -> float:
        return min(max(SHORTEST_INTERVAL, INTERVAL_SHARE * self._used), LONGEST_INTERVAL)

    def _count(self, *, has_sampled: bool) -> None:
        """Add the time since the last count. Raises `TooSlow` if that passes the limit."""
        now, longest = time.monotonic(), 2 * self._interval
        self._read_processor()
        if self._was_asleep:
            passed, ran = now - self._counted, self._processor - self._at_count
            # Unless it is known to have slept throughout, a long interval may be a delay in this
            # process, or a wait for a processor.
            self._asleep += (
                passed if has_sampled and not ran else max(0, min(passed, longest) - ran)
            )
        self._counted, self._at_count = now, self._processor
        spent, is_late = max(0, self._used - self._free), self._used > self._allowed
        if is_late:
            # A hang takes the same from the bank whether or not the process had `extra` seconds.
            spent = min(spent, self._usual_limit)
            self._seat.restarts += self._used - spent
        charged = self._charged_before + spent
        # The allowance pays only for what lies beyond the bank.
        self._seat.bank = min(charged, max(self._bank, charged - EMPTY_BANK_SECONDS))
        if is_late:
            raise self._too_slow(self._limit)

    def _call_back(self) -> None:
        """Call `on_wait`, and leave out the time that it takes."""
        began = time.monotonic()
        self._others.on_wait()
        self._counted += time.monotonic() - began

    def _read_processor(self) -> None:
        if IS_LINUX:
            with suppress(OSError):  # It has exited.
                self._processor = processor_seconds(self._pid)

    def _is_asleep(self) -> bool:
        """Whether none of its threads runs, or waits for a processor or a disk."""
        try:
            stats = ((thread / "stat").read_bytes() for thread in threads_of(self._pid))
            return not any(map(_WANTS_TO_RUN.search, stats))
        except OSError:  # A thread has just ended, or the system has no /proc.
            return not IS_LINUX
