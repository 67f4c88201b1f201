"""The thread pools on which the event loop runs views and database queries."""

import asyncio
import math
import re
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.core.signals import request_started
from django.db import close_old_connections, connection
from rest_framework.permissions import SAFE_METHODS

PLAY_THREADS, READ_THREADS, WRITE_THREADS = 2, 3, 3
PLAY_PATHS = re.compile(r"/(healthz|readyz|api/v1/(play|turns|(matches/[^/]+/)?moves)/?)", re.I)

PAUSE_FACTOR = 4
"""While moves are waiting, readers pause for this many times the CPU time that they have used."""
LONGEST_PAUSE_SECONDS = 1
LOOP_SECONDS = 0.001
"""About what the event loop spends on one request."""

MOST_SHARED = 200
"""A shared call takes no more items once their sizes reach this."""

BUSY_SECONDS = 0.1

Outcome = TypeVar("Outcome")
SharedWork = Callable[[list[Any]], Sequence[Any]]

_thread = threading.local()


class QueuedCall(NamedTuple):
    """One request's item in the queue for a shared call."""

    item: object
    size: int
    outcome: asyncio.Future[Any]


class ThreadPool(ThreadPoolExecutor):
    def call(self, work: Callable[..., Outcome], *arguments: object) -> Awaitable[Outcome]:
        return asyncio.get_running_loop().run_in_executor(self, work, *arguments)

    def query(self, work: Callable[[], Outcome]) -> Awaitable[Outcome]:
        """As `call`, for work outside a request. It first drops a connection that has failed."""
        return self.call(_with_usable_connection, work)


class LowPriorityPool(ThreadPool):
    """Pauses between its calls while more urgent work waits, as all threads share one GIL."""

    def __init__(self, threads: int, name: str, is_other_work_waiting: Callable[[], bool]) -> None:
        super().__init__(threads, name)
        self._is_other_work_waiting = is_other_work_waiting
        self._free_threads, self._next_to_start = asyncio.Semaphore(threads), asyncio.Lock()
        self._seconds_used = 0.0

    async def call(self, work: Callable[..., Outcome], *arguments: object) -> Outcome:
        async with self._free_threads:
            async with self._next_to_start:
                used, self._seconds_used = self._seconds_used, 0.0
                if self._is_other_work_waiting():
                    await asyncio.sleep(min(PAUSE_FACTOR * used, LONGEST_PAUSE_SECONDS))
            return await super().call(self._measure, partial(work, *arguments))

    def _measure(self, work: Callable[[], Outcome]) -> Outcome:
        began = time.thread_time()
        try:
            return work()
        finally:
            self._seconds_used += time.thread_time() - began + LOOP_SECONDS


class ThreadPools:
    def __init__(self) -> None:
        self.play = ThreadPool(PLAY_THREADS, "play")
        """For moves, turns, health checks and the heartbeat, which no page may keep waiting."""
        self.reads = LowPriorityPool(READ_THREADS, "read", lambda: bool(self._unanswered))
        self.writes = ThreadPool(WRITE_THREADS, "write")
        # Shared calls use one thread, as several would contend for the GIL.
        self._sharing = ThreadPool(1, "shared")
        self._queues: dict[SharedWork, deque[QueuedCall]] = {}
        self._servers: dict[SharedWork, asyncio.Task[None]] = {}
        self._unanswered: set[asyncio.Future[Any]] = set()
        request_started.connect(_skip_health_check_if_busy)

    def for_request(self, method: str, path: str) -> ThreadPool:
        if PLAY_PATHS.fullmatch(path):
            return self.play
        return self.reads if method in SAFE_METHODS else self.writes

    def share(self, work: SharedWork, item: object, size: int) -> asyncio.Future[Any]:
        """Have `work` called on a list that has this item, and get the item's outcome.

        One call runs at a time, and takes what has queued up meanwhile. So an idle server adds no
        delay, and a busier one shares more. All shared work takes turns, so none may wait long.
        """
        outcome = asyncio.get_running_loop().create_future()
        self._unanswered.add(outcome)
        self._queues.setdefault(work, deque()).append(QueuedCall(item, max(size, 1), outcome))
        if work not in self._servers:
            self._servers[work] = asyncio.create_task(self._serve(work, self._queues[work]))
        return outcome

    async def catch_up(self) -> None:
        """Wait until all shared calls that are queued now have finished."""
        if self._unanswered:
            await asyncio.wait(self._unanswered)

    async def _serve(self, work: SharedWork, queue: deque[QueuedCall]) -> None:
        while queue:
            taken: list[QueuedCall] = []
            try:
                outcomes = await self._sharing.call(_take_and_call, work, queue, taken)
            except Exception as error:
                answers = [partial(each.outcome.set_exception, error) for each in taken]
            else:
                pairs = zip(taken, outcomes, strict=True)
                answers = [partial(each.outcome.set_result, outcome) for each, outcome in pairs]
            for answer in answers:
                with suppress(asyncio.InvalidStateError):  # its request was cancelled
                    answer()
            self._unanswered.difference_update(each.outcome for each in taken)
        del self._servers[work]


def _take_and_call(
    work: SharedWork, queue: deque[QueuedCall], taken: list[QueuedCall]
) -> Sequence[Any]:
    """Call `work` on the queued items, including those that arrived while the thread was busy."""
    room = MOST_SHARED
    while queue and room > 0:
        taken.append(queue.popleft())
        room -= taken[-1].size
    return _with_usable_connection(partial(work, [each.item for each in taken]))


def _with_usable_connection(work: Callable[[], Outcome]) -> Outcome:
    close_old_connections()
    _skip_health_check_if_busy()
    return work()


def _skip_health_check_if_busy(**_signal: object) -> None:
    """Skip Django's health check if this thread's connection was just used. It is a round trip."""
    last_used, _thread.last_used = getattr(_thread, "last_used", -math.inf), time.monotonic()
    if _thread.last_used - last_used < BUSY_SECONDS:
        connection.health_check_done = True  # type: ignore[attr-defined]
