import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError, close_old_connections

from config.monitoring.workers import record_heartbeat
from games.services import jobs, workers

logger = logging.getLogger(__name__)


@shared_task(name=jobs.WORK)
def work(queue: str) -> None:
    close_old_connections()
    try:
        workers.work(queue)
        record_heartbeat(queue)
    except (InterfaceError, OperationalError) as error:  # an outage is no bug, so no traceback
        logger.warning("The %s queue must wait, as the database said: %s", queue, error)
