"""The Redis client. Redis is only an optimisation, so calls time out quickly and may fail."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

SKIP_SECONDS = 3

Answer = TypeVar("Answer")

logger = logging.getLogger(__name__)
_skip_until = 0.0


@cache
def client() -> Redis:
    # Short timeouts and no retries, or a frozen Redis would hold a request for ever.
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=1,
        socket_connect_timeout=1,
        retry=Retry(NoBackoff(), retries=0),
    )


def attempt(call: Callable[[], Answer]) -> Answer | None:
    """Call the broker, or return None. After a failure it is skipped briefly, as it may hang."""
    global _skip_until
    if time.monotonic() < _skip_until:
        return None
    try:
        return call()
    except Exception as error:
        _skip_until = time.monotonic() + SKIP_SECONDS
        logger.warning("Doing without the broker for %d s, as it said: %s", SKIP_SECONDS, error)
        return None
