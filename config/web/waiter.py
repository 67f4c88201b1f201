"""The gateway's implementation of `RequestWaiter`."""

import asyncio
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from config.web import capacity
from config.web.messages import Disconnected, Message, Receive
from config.web.subscriptions import Subscriptions
from config.web.threads import ThreadPool, ThreadPools
from games.api.waiter import Finish, Item, Outcome, PendingResponse, RequestWaiter
from games.models import Match

_row_locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


class EventLoopWaiter(RequestWaiter):
    """Waits on the event loop, where a request holds no thread and no database connection."""

    def __init__(
        self,
        threads: ThreadPools,
        pool: ThreadPool,
        subscriptions: Subscriptions,
        receive: Receive,
        is_at_capacity: Callable[[], bool],
        is_stopping: Callable[[], bool],
    ) -> None:
        super().__init__()
        self.loop, self.pool = asyncio.get_running_loop(), pool
        self._threads, self._subscriptions, self._receive = threads, subscriptions, receive
        self._is_at_capacity, self._is_stopping = is_at_capacity, is_stopping
        self._arrived, self._is_admitted = time.monotonic(), False
        self._woken = asyncio.Event()

    def defer(self, finish: Finish) -> PendingResponse:
        return PendingResponse(finish)

    async def run(self, work: Callable[[], Outcome]) -> Outcome:
        return await self.pool.query(work)

    async def run_blocking(self, work: Callable[[], Outcome], rows: Hashable) -> Outcome:
        async with _row_locks.setdefault(rows, asyncio.Lock()):
            return await self._threads.writes.query(work)

    async def share(
        self, work: Callable[[list[Item]], Sequence[Outcome]], item: Item, size: int = 1
    ) -> Outcome:
        outcome: Outcome = await self._threads.share(work, item, size)
        return outcome

    def watch(self, topic: str) -> None:
        self._subscriptions.subscribe(self, topic)

    def admit(self, holder: str) -> None:
        if not self._is_admitted:
            if self._is_at_capacity():
                raise capacity.too_many_connections()
            self._subscriptions.admit(self, holder)
            self._is_admitted = True

    def may_wait(self, seconds: float, holder: str) -> bool:
        if time.monotonic() >= self._arrived + seconds or self._is_stopping():
            return False
        self.admit(holder)
        return True

    async def wait(self, seconds: float) -> None:
        began = time.monotonic()
        # The body has been read, so the only message left to receive is a disconnect.
        disconnect = asyncio.ensure_future(self._receive())
        disconnect.add_done_callback(self._on_disconnect)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._arrived + seconds - began):
                await self.next_wakeup()
        self.seconds_waited += time.monotonic() - began
        if not disconnect.cancel():
            raise Disconnected

    async def next_wakeup(self) -> None:
        await self._woken.wait()
        self._woken.clear()

    def wake(self, turns: Sequence[Match] = ()) -> None:
        self.committed_turns.update((match.pk, match) for match in turns)
        self.has_other_news |= not turns
        self._woken.set()

    def _on_disconnect(self, disconnect: asyncio.Future[Message]) -> None:
        if not disconnect.cancelled():
            self._woken.set()
