"""Interrupting Python code that runs for too long, on any thread and any platform."""

import ctypes
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TICK_SECONDS = 0.25
TICKS_TO_REPEAT = 4
"""Code with a bare `except` can catch the interruption, so it is repeated."""


class TimeLimitExceeded(BaseException):
    """Is raised in a block that is past its limit. An `except Exception` there does not stop it."""


class Watchdog(threading.Thread):
    """It counts ticks and not the time, since a process may be suspended for long."""

    def __init__(self) -> None:
        super().__init__(name="watchdog", daemon=True)
        self._ticks_left: dict[int, float] = {}
        self._lock = threading.Lock()

    def watch_this_thread(self, seconds: float) -> None:
        self._ticks_left[threading.get_ident()] = seconds / TICK_SECONDS

    def forget_this_thread(self) -> None:
        with self._lock:
            self._ticks_left.pop(threading.get_ident(), None)

    def run(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            with self._lock:
                for thread in list(self._ticks_left):
                    self._ticks_left[thread] -= 1
                    if self._ticks_left[thread] < 0:
                        self._ticks_left[thread] = TICKS_TO_REPEAT
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(
                            ctypes.c_ulong(thread), ctypes.py_object(TimeLimitExceeded)
                        )


_by_process: dict[int, Watchdog] = {}
"""A fork copies no threads, so each process needs its own."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` if the block runs for longer. Do not nest two of these."""
    watchdog = _by_process.get(os.getpid()) or _start_watchdog()
    watchdog.watch_this_thread(seconds)
    try:
        try:
            yield
        finally:
            watchdog.forget_this_thread()
    except TimeLimitExceeded as exceeded:
        watchdog.forget_this_thread()  # The interruption may have come during the first call.
        error = TimeoutError(f"It did not return within {seconds:g} s.")
        raise error.with_traceback(exceeded.__traceback__) from None


def _start_watchdog() -> Watchdog:
    """Of several threads that call this at once, only one starts its watchdog."""
    if (chosen := _by_process.setdefault(os.getpid(), own := Watchdog())) is own:
        with suppress(RuntimeError):  # The sandbox limits threads, and times its bots itself.
            own.start()
    return chosen
