"""Telling waiting long polls, in whichever web process, that they should look again.

As with jobs, the row is the truth. It commits with the change, so no crash can lose a wake-up and
leave a player's clock running unheard. Redis only tells the listeners to read the table now.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction

from games.models import Wakeup
from players.services import redis

KEPT_FOR = timedelta(minutes=1)


def match_topic(match_id: UUID) -> str:
    return f"match:{match_id}"


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def account_topic(account_id: int | None) -> str:
    return f"account:{account_id}"


def wake(topics: Iterable[str]) -> None:
    """Takes effect when the current transaction commits."""
    Wakeup.objects.create(topics=" ".join(topics))
    if settings.REDIS_URL:
        transaction.on_commit(lambda: redis.attempt(lambda: redis.client().publish(channel(), "")))


def forget_old(now: datetime) -> None:
    Wakeup.objects.filter(created_at__lt=now - KEPT_FOR).delete()


def channel() -> str:
    return f"{settings.REDIS_PREFIX}wakeups"
