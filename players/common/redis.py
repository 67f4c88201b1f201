"""Redis only makes things quicker, so nothing waits long for it, and nothing fails without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

REST_SECONDS = 3

Answer = TypeVar("Answer")

logger = logging.getLogger(__name__)
_resting_until = 0.0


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
    """Call the broker, or give None if that fails. It then gets a rest, as it may hang."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    try:
        return call()
    except Exception as error:
        _resting_until = time.monotonic() + REST_SECONDS
        logger.warning("Doing without the broker for %d s, as it said: %s", REST_SECONDS, error)
        return None
