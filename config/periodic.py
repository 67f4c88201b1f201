"""What `kortbord beat` does, and how often.

It runs each task itself, so none waits behind a bot. It counts time on the monotonic clock, so
none stops when the system clock is set back.
"""

import logging
import time
from collections.abc import Callable
from typing import NoReturn

from django.conf import settings
from django.core.management import call_command
from django.db import Error, close_old_connections

from config import broker, resending
from config.monitoring.workers import HEARTBEAT_SECONDS
from games.models import Queue
from games.services import counts, jobs, pairing, seeks, wakeups
from tournaments.services import ratings, running
from tournaments.services.competitions import closing, finishing

logger = logging.getLogger(__name__)


def ping_workers() -> None:
    """Send each queue a message, which an idle worker takes and so shows that it is alive."""
    for queue in Queue:
        jobs.announce(queue)


def clear_up() -> None:
    wakeups.forget_old()
    counts.fold()
    seeks.forget_old()
    resending.forget_old()
    call_command("clearsessions")
    if settings.QUEUE_DIR:
        broker.remove_stale_files(settings.QUEUE_DIR)


SECONDS_BETWEEN: dict[Callable[[], None], float] = {
    jobs.sweep: 0.5,
    pairing.sweep: 0.5,
    ratings.sweep: 2,
    running.sweep: 2,
    closing.sweep: 2,
    finishing.sweep: 2,
    ping_workers: HEARTBEAT_SECONDS,
    clear_up: 60,
}


def run_for_ever() -> NoReturn:
    due = dict.fromkeys(SECONDS_BETWEEN, time.monotonic())
    while True:
        task = min(due, key=due.__getitem__)
        time.sleep(max(0, due[task] - time.monotonic()))
        _attempt(task)
        due[task] = time.monotonic() + SECONDS_BETWEEN[task]


def _attempt(task: Callable[[], None]) -> None:
    name = f"{task.__module__}.{task.__name__}"
    try:
        task()
    except Error as error:
        logger.warning("%s is put off, as the database said: %s", name, error)
        close_old_connections()
    except Exception:
        logger.exception("%s failed", name)
        close_old_connections()
