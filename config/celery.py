from typing import Any

from celery import Celery, signals
from django.conf import settings

from config import environment
from config.monitoring.workers import PULSE_SECONDS
from games.models import Queue

PERIODIC = [
    ("games.sweep", 0.5, Queue.LIVE),
    ("tournaments.sweep", 2, Queue.LIVE),
    ("config.pulse", PULSE_SECONDS, Queue.BULK),
]

# Celery's Django fix-up is left out. It puts the working folder first on the import path, where
# a stray file would shadow ours, and it reconnects to the database for every task.
app = Celery("kortbord", fixups=[])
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
    beat_scheduler="celery.beat:Scheduler",  # keeps no file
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
        },
    )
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
