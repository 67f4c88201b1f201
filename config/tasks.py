from contextlib import suppress
from typing import Any

from celery import shared_task, signals
from django.db import InterfaceError, OperationalError, close_old_connections

from config.monitoring.workers import record_pulse


@signals.task_prerun.connect
def before_every_task(task: Any, **_signal: Any) -> None:
    close_old_connections()
    if delivery := task.request.delivery_info:
        with suppress(InterfaceError, OperationalError):  # the task itself will report an outage
            record_pulse(delivery["routing_key"])


@shared_task(name="config.pulse")
def pulse() -> None:
    """Nothing but a task for an idle worker to take, which shows that it is alive."""
