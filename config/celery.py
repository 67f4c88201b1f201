"""The Celery application. It imports no model, as a spawned process loads it before Django."""

import ssl
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote

import django
from celery import Celery, signals
from celery.loaders.app import AppLoader
from django.apps import apps
from django.conf import settings
from redis.connection import parse_url


class Loader(AppLoader):
    def import_default_modules(self) -> list[Any]:
        """Load Django, if this pool process was spawned as they are on macOS, and then the task.

        Celery's own `include` would import from the working folder.
        """
        if not apps.ready:
            django.setup()
        return [import_module("config.tasks")]


def redis_broker(url: str) -> dict[str, Any]:
    """Celery's settings for Redis. redis-py parses the URL, so both reach the same server."""
    parts = parse_url(url)  # type: ignore[no-untyped-call]
    user, password = (quote(parts.get(name, ""), safe="") for name in ("username", "password"))
    host = parts.get("host", "localhost")
    address = f"{f'[{host}]' if ':' in host else host}:{parts.get('port', 6379)}"
    tls = {name: value for name, value in parts.items() if name.startswith("ssl_")}
    return {
        "broker_url": f"redis://{user}:{password}@{address}/{parts.get('db', 0)}",
        # By default, kombu would accept any certificate.
        "broker_use_ssl": url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED} | tls,
        "broker_transport_options": {
            "global_keyprefix": settings.REDIS_PREFIX,
            "socket_timeout": 1,
            "socket_connect_timeout": 1,
            "max_retries": 0,
            # Messages are not acknowledged, because the sweep resends lost ones. An acknowledgement
            # that cannot reach Redis never frees its prefetch slot, and a worker with no free slot
            # stops reading.
            "ack_emulation": False,
        },
    }


def file_broker(folder: Path) -> dict[str, Any]:
    """Celery's settings for the queue of files in the data folder."""
    return {
        "broker_url": "localhost",  # unused, but kombu warns without a host name
        "broker_transport": "config.broker:Transport",
        "broker_transport_options": {"data_folder_in": str(folder), "data_folder_out": str(folder)},
        # A worker on this transport notices a free slot only every two seconds. Each queue has only
        # one worker here, so prefetching is unlimited.
        "worker_prefetch_multiplier": 0,
    }


# Celery's Django fix-up is left out. It puts the working folder first on the import path, where
# a stray file would shadow ours, and it reconnects to the database for every task.
app = Celery("kortbord", fixups=[], loader=Loader)
app.set_default()
app.conf.update(
    task_default_queue="live",
    task_ignore_result=True,
    task_publish_retry=False,  # the sweep resends, so no request waits for the broker
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_enable_prefetch_count_reduction=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # affects no task; it warns if unset
    worker_proc_alive_timeout=60,  # a spawned process has all of Django to import
)
app.conf.update(
    file_broker(settings.QUEUE_DIR) if settings.QUEUE_DIR else redis_broker(settings.REDIS_URL)
)


@signals.setup_logging.connect
def keep_djangos_logging(**_signal: Any) -> None:
    """Does nothing. Celery replaces Django's logging unless something listens to this signal."""
