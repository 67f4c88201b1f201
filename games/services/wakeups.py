"""Telling waiting long polls, in whichever web process, that they should look again."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache, partial
from uuid import UUID

from django.conf import settings
from django.db import transaction
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from games.models import Wakeup

KEPT_FOR = timedelta(minutes=1)

logger = logging.getLogger(__name__)


def match_topic(match_id: UUID) -> str:
    return f"match:{match_id}"


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def account_topic(account_id: int | None) -> str:
    return f"account:{account_id}"


def wake(topics: Iterable[str]) -> None:
    """Takes effect when the current transaction commits."""
    message = " ".join(topics)
    if settings.REDIS_URL:
        transaction.on_commit(partial(_publish, message))
    else:
        Wakeup.objects.create(topics=message)


def forget_old(now: datetime) -> None:
    Wakeup.objects.filter(created_at__lt=now - KEPT_FOR).delete()


def channel() -> str:
    return f"{settings.REDIS_PREFIX}wakeups"


@cache
def redis_client() -> Redis:
    # By default a frozen Redis would hold a request for ever.
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=1,
        socket_connect_timeout=1,
        retry=Retry(NoBackoff(), retries=0),
        decode_responses=True,
    )


def _publish(message: str) -> None:
    try:
        redis_client().publish(channel(), message)
    except RedisError as error:
        logger.warning("Long polls were not woken, as Redis said: %s", error)
