"""One thread in each web process hears the wake-ups that any process sends."""

import logging
import time
from threading import Event

from django.conf import settings
from django.db import connection

from config.web.waiters import Waiters
from games.models import Wakeup
from games.services import wakeups

TABLE_POLL_SECONDS = 0.02
LATE_COMMIT_SECONDS = 5
REDIS_SILENCE_SECONDS = 3

logger = logging.getLogger(__name__)


def listen(waiters: Waiters, stopping: Event) -> None:
    follow = _follow_redis if settings.REDIS_URL else _follow_table
    while not stopping.is_set():
        try:
            follow(waiters, stopping)
        except Exception as error:
            logger.warning("Long polls look again every second, as wake-ups failed: %s", error)
            connection.close()
            waiters.wake_all()
            stopping.wait(1)


def _follow_redis(waiters: Waiters, stopping: Event) -> None:
    with wakeups.redis_client().pubsub() as pubsub:
        pubsub.subscribe(wakeups.channel())
        pinged = False
        while not stopping.is_set():
            message = pubsub.get_message(timeout=REDIS_SILENCE_SECONDS)
            if message is None and pinged:
                raise TimeoutError("Redis has stopped answering.")
            if pinged := message is None:
                pubsub.ping()
            elif message["type"] == "message":
                waiters.wake(message["data"].split())
            elif message["type"] == "subscribe":
                waiters.wake_all()  # for whatever was sent while nobody listened


def _follow_table(waiters: Waiters, stopping: Event) -> None:
    latest = Wakeup.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    waiters.wake_all()
    # On PostgreSQL ids can commit out of order, so one that was skipped is watched for a while.
    skipped: dict[int, float] = {}
    while not stopping.wait(TABLE_POLL_SECONDS):
        now = time.monotonic()
        skipped = {pk: until for pk, until in skipped.items() if until > now}
        unseen = Wakeup.objects.filter(pk__gt=latest) | Wakeup.objects.filter(pk__in=skipped)
        for pk, topics in unseen.order_by("pk").values_list("pk", "topics"):
            skipped |= dict.fromkeys(range(latest + 1, pk)[-100:], now + LATE_COMMIT_SECONDS)
            skipped.pop(pk, None)
            latest = max(latest, pk)
            waiters.wake(topics.split())
