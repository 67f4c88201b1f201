"""Interrupting Python code that runs for too long, on any thread and any platform."""

import ctypes
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

TICK_SECONDS = 0.25

_ticks_left: dict[int, float] = {}
"""By thread. Ticks are counted, and not the time, as a process may be suspended for long."""


class Overdue(BaseException):
    """Is raised in a block that is past its limit. An `except Exception` there does not stop it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` if the block runs for longer. Do not nest two of these."""
    _start_watchdog(os.getpid())
    thread = threading.get_ident()
    _ticks_left[thread] = seconds / TICK_SECONDS
    try:
        yield
    except Overdue as overdue:
        error = TimeoutError(f"It did not return within {seconds:g} s.")
        raise error.with_traceback(overdue.__traceback__) from None
    finally:
        with _lock_of(os.getpid()):
            del _ticks_left[thread]


@cache
def _lock_of(_process: int) -> threading.Lock:
    return threading.Lock()


@cache
def _start_watchdog(process: int) -> None:
    """Start the thread, once in each process, since a fork copies no threads."""
    _ticks_left.clear()
    with suppress(RuntimeError):  # The sandbox limits threads, and times its bots itself.
        threading.Thread(target=_watch, args=[_lock_of(process)], daemon=True).start()


def _watch(lock: threading.Lock) -> None:
    while True:
        time.sleep(TICK_SECONDS)
        with lock:
            for thread in list(_ticks_left):
                _ticks_left[thread] -= 1
                if _ticks_left[thread] < 0:
                    _ticks_left[thread] = float("inf")
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(Overdue)
                    )
