"""Notifying waiting long polls, in any web process, that they should query again.

A wake-up is a database row. It commits with the change, so no crash can lose it and leave a player
waiting while its clock runs. Redis, or else a named pipe, only makes it quicker.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from games.models import Match, Wakeup
from players.common import redis, wakeup_pipes
from players.common.statements import insert_row

PIPE_NAME = "wakeups"
KEPT_FOR = timedelta(minutes=1)

Turns = Mapping[str, Sequence[Match]]
"""The matches that have just reached a new turn, for each topic that has no other news."""

committed = Signal()
"""Sent with a wake-up's `pk`, `topics` and `turns`, within the process that wrote it."""


def match_topic(match_id: UUID) -> str:
    return f"match:{match_id}"


def player_topic(player_id: int) -> str:
    return f"player:{player_id}"


def account_topic(account_id: int | None) -> str:
    return f"account:{account_id}"


def player_topics(player_id: int, account_id: int | None) -> tuple[str, str]:
    """The topics on which a player's news is awaited, with its own key or with its owner's."""
    return player_topic(player_id), account_topic(account_id)


def wake(topics: Iterable[str], turns: Turns | None = None) -> None:
    """Wake the polls on these topics, when the current transaction commits.

    Those that wait in this process are also handed their `turns`, and need not read them again.
    """
    listed = " ".join(dict.fromkeys(topics))
    pk = insert_row(Wakeup(topics=listed))
    transaction.on_commit(partial(committed.send, Wakeup, pk=pk, topics=listed, turns=turns))
    if settings.QUEUE_DIR:
        notify = partial(wakeup_pipes.notify, settings.QUEUE_DIR, PIPE_NAME, in_this_process=False)
        transaction.on_commit(notify, robust=True)
    else:
        publish = partial(redis.client().publish, channel(), f"{pk} {listed}")
        transaction.on_commit(partial(redis.attempt, publish))


def forget_old() -> None:
    Wakeup.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def channel() -> str:
    return f"{settings.REDIS_PREFIX}wakeups"
