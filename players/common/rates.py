"""Rate limits. With Redis they are counted over all web processes, and otherwise in each."""

import hashlib
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from time import time as now

from django.conf import settings
from django.core.cache import cache

from players.common import redis
from players.common.refusals import Throttled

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
        if refusal := spend_together([self])[0]:
            raise refusal

    def refund(self) -> None:
        _add([self], -1)

    def refusal(self) -> Throttled:
        wait = math.ceil(self.seconds - now() % self.seconds)
        return Throttled(
            f"The limit is {self.most:,} {self.what} in {self.seconds} s. Try again in {wait} s.",
            retry_after=wait,
        )

    def counter_name(self) -> str:
        window = int(now() // self.seconds)
        digest = hashlib.sha256(f"{self.what}:{window}:{self.subject}".encode()).hexdigest()
        return f"{settings.REDIS_PREFIX}rate:{digest}"


def spend_together(rates: Sequence[Rate]) -> list[Throttled | None]:
    """Count one use of each rate, in one round trip to Redis. Returns each use's refusal."""
    counted = zip(rates, _add(rates, 1), strict=True)
    return [rate.refusal() if count > rate.most else None for rate, count in counted]


def _add(rates: Sequence[Rate], amount: int) -> list[int]:
    if settings.REDIS_URL and (counts := redis.attempt(partial(_add_in_redis, rates, amount))):
        return counts
    return [_add_locally(rate, amount) for rate in rates]


def _add_in_redis(rates: Sequence[Rate], amount: int) -> list[int]:
    with redis.client().pipeline(transaction=False) as pipeline:
        for rate in rates:
            pipeline.incrby(name := rate.counter_name(), amount)
            pipeline.expire(name, rate.seconds)
        return list(map(int, pipeline.execute()[::2]))


def _add_locally(rate: Rate, amount: int) -> int:
    with _local_lock:
        total: int = cache.get(name := rate.counter_name(), 0) + amount
        cache.set(name, total, rate.seconds)
        return total
