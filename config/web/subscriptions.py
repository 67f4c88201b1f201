"""Which waiting requests are subscribed to which topics."""

import asyncio
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from django.conf import settings

from games.models import Match
from games.services.wakeups import Turns
from players.common.refusals import Throttled


class Subscriber(Protocol):
    loop: asyncio.AbstractEventLoop

    def wake(self, turns: Sequence[Match]) -> None:
        """Called on its event loop."""


class Subscriptions:
    """A thread-safe registry of subscribers by topic."""

    def __init__(self) -> None:
        self._by_topic: defaultdict[str, set[Subscriber]] = defaultdict(set)
        self._topics: defaultdict[Subscriber, set[str]] = defaultdict(set)
        self._by_holder: Counter[str] = Counter()
        self._holders: dict[Subscriber, str] = {}
        self._lock = threading.Lock()

    @property
    def admitted(self) -> int:
        return len(self._holders)

    def subscribe(self, subscriber: Subscriber, topic: str) -> None:
        with self._lock:
            self._topics[subscriber].add(topic)
            self._by_topic[topic].add(subscriber)

    def admit(self, subscriber: Subscriber, holder: str) -> None:
        """Count the subscriber against the limit on polls and sockets of its key or address."""
        with self._lock:
            if self._by_holder[holder] >= (most := settings.LIMITS["PARKED_POLLS"]):
                raise Throttled(
                    f"A caller may have {most:,} polls waiting or sockets open.", retry_after=1
                )
            self._by_holder[holder] += 1
            self._holders[subscriber] = holder

    def remove(self, subscriber: Subscriber) -> None:
        with self._lock:
            if holder := self._holders.pop(subscriber, None):
                self._by_holder[holder] -= 1
                if not self._by_holder[holder]:
                    del self._by_holder[holder]
            for topic in self._topics.pop(subscriber, ()):
                self._by_topic[topic].discard(subscriber)
                if not self._by_topic[topic]:
                    del self._by_topic[topic]

    def wake(self, topics: Iterable[str], turns: Turns | None = None) -> None:
        with self._lock:
            woken = [(each, topic) for topic in topics for each in self._by_topic.get(topic, ())]
        if woken:
            woken[0][0].loop.call_soon_threadsafe(_wake, woken, turns or {})

    def wake_all(self) -> None:
        self.wake(self._by_topic)


def _wake(woken: list[tuple[Subscriber, str]], turns: Turns) -> None:
    for subscriber, topic in woken:
        subscriber.wake(turns.get(topic, ()))
