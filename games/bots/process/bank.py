"""Measuring what a move takes from a time bank: processor time and sleep.

Processor time is read from the kernel. Sleep is sampled while the answer is awaited, so a delay in
this process is never taken for the bot's sleep. Systems other than Linux count wall time.
That comes from `perf_counter`, because `monotonic` advances in steps of 16 ms on Windows.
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
SHARED_SECONDS = 0.005
"""Requests that are sent together share this much time equally.

Each is charged in full for any more that passes before its answer, so no match pays for another.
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
        return time.perf_counter() - waited / 1e9
    return time.perf_counter()


class BankDeadline(Deadline):
    """The limit for a move of a seat that has a time bank. It charges the bank as it counts."""

    def __init__(
        self, process: BotProcess, context: SeatContext, usual_seconds: float, extra: float
    ) -> None:
        """`extra` seconds are added for a process that may still be loading.

        They are free unless the seat has lost a process, or it could gain time by crashing.
        """
        super().__init__(IN_ALL * (usual_seconds + extra), "answer", self._call_back)
        self._pid, self._usual_seconds, self._extra = process.pid, usual_seconds, extra
        self.charge_to(context)
        self._processor = self._asleep = 0.0
        self._read_processor()
        self._at_start = self._at_count = self._processor
        # This lets a sandboxed process run, and holds it to its limits on memory and threads.
        self._others = process.deadline(math.inf, "answer", context.on_wait)
        self._sampled = self._counted = time.perf_counter()

    def charge_to(self, context: SeatContext, requests: int = 1) -> None:
        """Set the seat whose answer comes next, of `requests` that were sent together."""
        assert context.match_seconds is not None
        self._seat, self._bank, self._requests = context.used, context.match_seconds, requests
        self._charged_before, self._was_asleep = context.used.bank, not IS_LINUX
        self._free = 0 if context.used.restarts else self._extra
        self._for_move = (
            self._usual_seconds if context.move_seconds is None else context.move_seconds
        )
        self._left = self._bank + OVERDRAFT_SECONDS - self._charged_before

    def seconds_left(self) -> float:
        if time.perf_counter() - self._sampled >= self._interval:
            self._was_asleep, self._sampled = self._is_asleep(), time.perf_counter()
            self.charge(has_sampled=True)
            self._check_limit()
        return min(super().seconds_left(), self._others.seconds_left(), self._interval)

    def check_use(self) -> None:
        self._others.check_use()
        self.charge()
        self._check_limit()

    def charge(self, *, has_sampled: bool = False) -> None:
        """Count the time since the last call, and bring the seat's bank up to date."""
        now, longest = time.perf_counter(), 2 * self._interval
        self._read_processor()
        if self._was_asleep:
            passed, ran = now - self._counted, self._processor - self._at_count
            # Unless it is known to have slept throughout, a long interval may be a delay in this
            # process, or a wait for a processor.
            is_known = has_sampled and not ran
            self._asleep += passed if is_known else max(0, min(passed, longest) - ran)
        self._counted, self._at_count = now, self._processor
        own = max(self._used / self._requests, self._used - SHARED_SECONDS)
        self._set_charge(max(0, own - self._free))

    @property
    def _used(self) -> float:
        return self._processor - self._at_start + self._asleep

    @property
    def _interval(self) -> float:
        return min(max(SHORTEST_INTERVAL, INTERVAL_SHARE * self._used), LONGEST_INTERVAL)

    def _limit(self, left: float, extra: float = 0) -> float:
        return min(self._for_move + extra, max(0, left + extra) + EMPTY_BANK_SECONDS)

    def _check_limit(self) -> None:
        if self._used <= self._limit(self._left, self._extra):
            return
        # A hang takes the same from the bank whether or not the process had `extra` seconds.
        self._set_charge(spent := self._limit(self._left))
        self._seat.restarts += self._used - spent
        told = self._limit(self._left - OVERDRAFT_SECONDS)
        cause = ", as its time bank for this match ran out" if told < self._for_move else ""
        raise self._too_slow(f"{round(told + self._extra, 3):g} s{cause}.")

    def _set_charge(self, seconds: float) -> None:
        charged = self._charged_before + seconds
        # The allowance pays only for what lies beyond the bank.
        self._seat.bank = min(charged, max(self._bank, charged - EMPTY_BANK_SECONDS))

    def _call_back(self) -> None:
        """Call `on_wait`, and leave out the time that it takes."""
        began = time.perf_counter()
        self._others.on_wait()
        self._counted += time.perf_counter() - began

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
