"""Which parked requests wait for which topics."""

import asyncio
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings

from players.common.refusals import Throttled


class Waiter:
    """One request. It is made and awaited on the event loop, and woken from any thread."""

    def __init__(self) -> None:
        self.woken = asyncio.Event()
        self.topics: set[str] = set()
        self.holder: str | None = None
        self._loop = asyncio.get_running_loop()

    def wake(self) -> None:
        self._loop.call_soon_threadsafe(self.woken.set)


class Waiters:
    def __init__(self) -> None:
        self._by_topic: defaultdict[str, set[Waiter]] = defaultdict(set)
        self._by_holder: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def waiter(self) -> Iterator[Waiter]:
        waiter = Waiter()
        try:
            yield waiter
        finally:
            with self._lock:
                if waiter.holder:
                    self._by_holder[waiter.holder] -= 1
                    if not self._by_holder[waiter.holder]:
                        del self._by_holder[waiter.holder]
                for topic in waiter.topics:
                    self._by_topic[topic].discard(waiter)
                    if not self._by_topic[topic]:
                        del self._by_topic[topic]

    def subscribe(self, waiter: Waiter, topic: str) -> None:
        with self._lock:
            waiter.topics.add(topic)
            self._by_topic[topic].add(waiter)

    def admit(self, waiter: Waiter, holder: str) -> None:
        """Count the waiter against its key's or its address's limit."""
        with self._lock:
            if waiter.holder is None:
                if self._by_holder[holder] >= (most := settings.LIMITS["PARKED_POLLS"]):
                    raise Throttled(f"A caller may have {most:,} polls waiting.", retry_after=1)
                self._by_holder[holder] += 1
                waiter.holder = holder

    def wake(self, topics: Iterable[str]) -> None:
        with self._lock:
            for topic in topics:
                for waiter in self._by_topic.get(topic, ()):
                    waiter.wake()

    def wake_all(self) -> None:
        self.wake(self._by_topic)
