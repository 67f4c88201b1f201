"""The web process's heartbeat, which runs the clocks and saves its request counts."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from threading import Event

from django.db import close_old_connections

from config.monitoring import health
from config.monitoring.requests import save_counts
from games.services import clocks

logger = logging.getLogger(__name__)


async def keep_beating(request_threads: Executor, stopping: Event) -> None:
    """Beat until told to stop.

    Beats queue with the requests, so a server too busy to take a move stops the clocks too.
    """
    loop, timekeeper = asyncio.get_running_loop(), clocks.Timekeeper()
    while not stopping.is_set():
        await loop.run_in_executor(request_threads, beat, timekeeper)
        await asyncio.sleep(clocks.BEAT_SECONDS)


def beat(timekeeper: clocks.Timekeeper) -> None:
    try:
        close_old_connections()
        moment = timekeeper.beat()
    except Exception as error:
        health.writes_fail.set()
        logger.warning("Clocks are stopped, as the heartbeat failed: %s", error)
        return
    health.writes_fail.clear()
    _attempt("Clocks were not enforced", lambda: clocks.enforce(moment))
    _attempt("Request counts were not saved", save_counts)


def _attempt(failure: str, call: Callable[[], None]) -> None:
    try:
        call()
    except Exception as error:
        logger.warning("%s: %s", failure, error)
