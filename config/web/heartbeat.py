import asyncio
import logging
from concurrent.futures import Executor
from threading import Event

from django.db import close_old_connections
from django.utils import timezone

from config.monitoring.requests import save_counts
from games.services import clocks

logger = logging.getLogger(__name__)


async def keep_beating(request_threads: Executor, stopping: Event) -> None:
    """Beats queue with the requests, so a server too busy to take a move stops the clocks too."""
    loop, has_beaten = asyncio.get_running_loop(), False
    while not stopping.is_set():
        has_beaten = await loop.run_in_executor(request_threads, _beat, not has_beaten)
        await asyncio.sleep(clocks.BEAT_SECONDS)


def _beat(just_started: bool) -> bool:
    try:
        close_old_connections()
        clocks.beat(timezone.now(), just_started=just_started)
        save_counts()
    except Exception as error:
        logger.warning("Clocks are stopped, as the heartbeat failed: %s", error)
        return False
    return True
