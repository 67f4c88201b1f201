"""A thread in each web process that delivers the wake-ups written by any process."""

import logging
import time
from functools import partial
from threading import Event

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from redis.client import PubSub

from config.web.subscriptions import Subscriptions
from games.models import Wakeup
from games.services import wakeups
from players.common import redis
from players.common.statements import Slot, compiled_once
from players.common.wakeup_pipes import WakeupPipe

POLL_SECONDS = 0.25
"""How often the table is read for wake-ups whose notification was lost."""
POLL_SECONDS_WITHOUT_REDIS = 0.02
"""The polling interval while Redis is down."""
LATE_COMMIT_SECONDS = 10

logger = logging.getLogger(__name__)


class WakeupDispatcher:
    """Delivers each wake-up once, whether its row or its notification arrives first."""

    def __init__(self, subscriptions: Subscriptions) -> None:
        self._subscriptions = subscriptions
        self._latest = Wakeup.objects.order_by("pk").values_list("pk", flat=True).last() or 0
        # On PostgreSQL ids can commit out of order, so a skipped id is rechecked for a while.
        self._skipped: dict[int, float] = {}
        self._relayed: set[tuple[int, str]] = set()
        self._watch(range(self._latest)[-100:])
        wakeups.committed.connect(self.relay)
        subscriptions.wake_all()  # for changes that were missed before this listener started

    def relay(self, pk: int, topics: str, turns: wakeups.Turns | None = None, **_: object) -> None:
        """Deliver a notification from Redis, or from the local thread that committed the row.

        It does not advance `_latest`, since the notification may be another server's: Redis shares
        its channels between its numbered databases.
        """
        if (pk > self._latest or pk in self._skipped) and (pk, topics) not in self._relayed:
            self._relayed.add((pk, topics))
            self._subscriptions.wake(topics.split(), turns)

    def read_table(self) -> None:
        late = list(Wakeup.objects.filter(pk__in=self._skipped)) if self._skipped else []
        for pk, topics in ((row.pk, row.topics) for row in (*late, *_newer_than(self._latest))):
            self._watch(range(self._latest + 1, pk)[-1000:])
            self._skipped.pop(pk, None)
            self._latest = max(self._latest, pk)
            if (pk, topics) not in self._relayed:
                self._subscriptions.wake(topics.split())
        self._relayed.clear()  # notifications follow the commit, so their rows were just read
        now = time.monotonic()
        self._skipped = {pk: until for pk, until in self._skipped.items() if until > now}

    def _watch(self, ids: range) -> None:
        self._skipped |= dict.fromkeys(ids, time.monotonic() + LATE_COMMIT_SECONDS)


@compiled_once
def _newer_than(pk: Slot) -> QuerySet[Wakeup]:
    return Wakeup.objects.filter(pk__gt=pk).order_by("pk")


def listen(subscriptions: Subscriptions, stopping: Event) -> None:
    pipe = WakeupPipe(settings.QUEUE_DIR, wakeups.PIPE_NAME) if settings.QUEUE_DIR else None
    follow = partial(_follow_pipe, pipe) if pipe else _follow_redis
    while not stopping.is_set():
        try:
            follow(WakeupDispatcher(subscriptions), stopping)
        except Exception as error:
            logger.warning("Wake-ups cannot be read: %s", error)
            connection.close()
            stopping.wait(0.5)


def _follow_pipe(pipe: WakeupPipe, dispatcher: WakeupDispatcher, stopping: Event) -> None:
    while not stopping.is_set():
        pipe.wait(POLL_SECONDS)
        dispatcher.read_table()


def _follow_redis(dispatcher: WakeupDispatcher, stopping: Event) -> None:
    with redis.client().pubsub() as copies:
        while not stopping.is_set():
            if not redis.attempt(lambda: _relay_for_a_while(copies, dispatcher)):
                copies.reset()
                stopping.wait(POLL_SECONDS_WITHOUT_REDIS)
            dispatcher.read_table()


def _relay_for_a_while(copies: PubSub, dispatcher: WakeupDispatcher) -> bool:
    if not copies.subscribed:
        copies.subscribe(wakeups.channel())
    until = time.monotonic() + POLL_SECONDS
    while (seconds := until - time.monotonic()) > 0:
        if copy := copies.get_message(ignore_subscribe_messages=True, timeout=seconds):
            pk, _, topics = copy["data"].decode().partition(" ")
            dispatcher.relay(int(pk), topics)
    return True
