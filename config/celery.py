import logging
import ssl
from functools import partial
from typing import Any

import celery.beat
from celery import Celery, signals
from django.conf import settings
from django.db import InterfaceError, OperationalError

from config import environment
from config.monitoring.workers import PULSE_SECONDS
from games.models import Queue
from players.common import redis

PERIODIC = [
    ("games.sweep", 0.5, Queue.LIVE),
    ("tournaments.sweep", 2, Queue.LIVE),
    ("config.pulse", PULSE_SECONDS, Queue.BULK),
]

logger = logging.getLogger(__name__)


class Task(celery.Task):  # type: ignore[type-arg]
    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        """An outage is one line in the log, not a traceback twice a second."""
        try:
            self.run(*arguments, **keywords)
        except (InterfaceError, OperationalError) as error:
            logger.warning("%s is put off, as the database said: %s", self.name, error)


class Scheduler(celery.beat.Scheduler):
    """Unlike Celery's default it keeps no file, and it is brief about a broker that is down."""

    def apply_entry(self, entry: celery.beat.ScheduleEntry, producer: Any = None) -> None:
        redis.attempt(partial(self.apply_async, entry, producer=producer, advance=False))


# Celery's Django fix-up is left out. It puts the working folder first on the import path, where
# a stray file would shadow ours, and it reconnects to the database for every task.
app = Celery("kortbord", fixups=[], task_cls=Task)
app.set_default()
app.autodiscover_tasks(["config", "games", "tournaments"])
app.conf.update(
    task_default_queue=Queue.LIVE.value,
    task_ignore_result=True,
    task_publish_retry=False,  # the sweep sends it again, so no request waits for the broker
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_enable_prefetch_count_reduction=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # none qualifies; it warns if unset
    beat_scheduler="config.celery:Scheduler",
    beat_schedule={
        task: {"task": task, "schedule": seconds, "options": {"queue": queue.value, "expires": 5}}
        for task, seconds, queue in PERIODIC
    },
)

if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            "global_keyprefix": settings.REDIS_PREFIX,
            "socket_timeout": 1,
            "socket_connect_timeout": 1,
            "max_retries": 0,
            # An acknowledgement that cannot reach Redis keeps its prefetch slot for good, and a
            # worker with no slot left never reads again. The sweep redelivers, so none is needed.
            "ack_emulation": False,
        },
    )
    if settings.REDIS_URL.startswith("rediss://"):
        # kombu would accept any certificate. Options in the URL still come first.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
else:
    _folder = environment.home() / "queue"
    _folder.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="localhost",  # unused, but kombu warns without a host name
        broker_transport="config.broker:Transport",
        broker_transport_options={
            "data_folder_in": str(_folder),
            "data_folder_out": str(_folder),
            "polling_interval": 0.01,
        },
        # A worker on this transport notices a free slot only every two seconds. Each queue has
        # just one worker here, so it may as well take every message as it comes.
        worker_prefetch_multiplier=0,
    )


@signals.setup_logging.connect
def keep_djangos_logging(**_signal: Any) -> None:
    """Celery configures logging itself unless something listens to this signal."""
