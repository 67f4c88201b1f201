"""Rate limits. With Redis they are counted over all web processes, and otherwise in each."""

import hashlib
import math
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from time import time as now

from django.conf import settings
from django.core.cache import cache

from players.common import redis
from players.common.refusals import Throttled

BLOCKS = 1000
"""A process reserves 1/BLOCKS of a limit at a time, so that few requests have to ask Redis."""

_local_lock = threading.Lock()


@dataclass(frozen=True)
class Rate:
    """At most `most` of `what` by one subject in each fixed window of `seconds`."""

    what: str
    subject: str
    most: int
    seconds: int

    def spend(self) -> None:
        """Count one use, or raise `Throttled`. Counting first stops a concurrent burst too."""
        if self._next_number() > self.most:
            wait = math.ceil(self.seconds - now() % self.seconds)
            raise Throttled(
                f"The limit is {self.most:,} {self.what} in {self.seconds} s. "
                f"Try again in {wait} s.",
                retry_after=wait,
            )

    def refund(self) -> None:
        self._add(-1)

    @property
    def _window(self) -> int:
        return int(now() // self.seconds)

    def _next_number(self) -> int:
        """The sequence number of this use in the current window."""
        reserved = _reserved_numbers(self, self._window)
        with suppress(IndexError):
            return reserved.popleft()
        block = max(self.most // BLOCKS, 1)
        first = self._add(block) - block + 1
        reserved.extend(range(first + 1, first + block))
        return first

    def _add(self, amount: int) -> int:
        name = hashlib.sha256(f"{self.what}:{self._window}:{self.subject}".encode()).hexdigest()
        shared = partial(self._add_in_redis, f"{settings.REDIS_PREFIX}rate:{name}", amount)
        if settings.REDIS_URL and (count := redis.attempt(shared)) is not None:
            return count
        with _local_lock:
            total: int = cache.get(name, 0) + amount
            cache.set(name, total, self.seconds)
            return total

    def _add_in_redis(self, name: str, amount: int) -> int:
        with redis.client().pipeline(transaction=False) as pipeline:
            pipeline.incrby(name, amount)
            pipeline.expire(name, self.seconds)
            return int(pipeline.execute()[0])


@lru_cache(maxsize=4096)
def _reserved_numbers(rate: Rate, window: int) -> deque[int]:
    """The sequence numbers that this process has reserved and not yet used."""
    return deque()
