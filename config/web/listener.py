"""One thread in each web process passes on the wake-ups that any process writes."""

import logging
import time
from collections.abc import Iterator
from threading import Event

from django.conf import settings
from django.db import connection

from config.web.waiters import Waiters
from games.models import Wakeup
from games.services import wakeups
from players.services import redis

POLL_SECONDS = 0.02
POLL_SECONDS_WITH_REDIS = 0.25
LATE_COMMIT_SECONDS = 10

logger = logging.getLogger(__name__)


def listen(waiters: Waiters, stopping: Event) -> None:
    while not stopping.is_set():
        try:
            _follow_table(waiters, stopping)
        except Exception as error:
            logger.warning("Wake-ups cannot be read: %s", error)
            connection.close()
            stopping.wait(0.5)


def _follow_table(waiters: Waiters, stopping: Event) -> None:
    latest = Wakeup.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    waiters.wake_all()  # for whatever happened while nobody listened
    # On PostgreSQL ids can commit out of order, so one that was skipped is watched for a while.
    skipped = dict.fromkeys(range(latest)[-100:], time.monotonic() + LATE_COMMIT_SECONDS)
    for _ in _moments_to_look(stopping):
        now = time.monotonic()
        skipped = {pk: until for pk, until in skipped.items() if until > now}
        unseen = Wakeup.objects.filter(pk__gt=latest) | Wakeup.objects.filter(pk__in=skipped)
        for pk, topics in unseen.order_by("pk").values_list("pk", "topics"):
            skipped |= dict.fromkeys(range(latest + 1, pk)[-1000:], now + LATE_COMMIT_SECONDS)
            skipped.pop(pk, None)
            latest = max(latest, pk)
            waiters.wake(topics.split())


def _moments_to_look(stopping: Event) -> Iterator[None]:
    if not settings.REDIS_URL:
        while not stopping.wait(POLL_SECONDS):
            yield
        return

    def await_notice() -> bool:
        if not notices.subscribed:
            notices.subscribe(wakeups.channel())
        if notices.get_message(timeout=POLL_SECONDS_WITH_REDIS):
            while notices.get_message():
                pass  # one look serves them all
        return True

    with redis.client().pubsub() as notices:
        while not stopping.is_set():
            if not redis.attempt(await_notice):
                notices.reset()
                stopping.wait(POLL_SECONDS)
            yield
