"""The web process's heartbeat, which enforces deadlines and saves what it has counted."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime
from threading import Event

from django.db import close_old_connections

from config.monitoring import health
from config.monitoring.requests import save_counts
from config.web.threads import ThreadPools
from games.services import clocks
from players.services import presence

logger = logging.getLogger(__name__)


async def run_heartbeat(threads: ThreadPools, stopping: Event) -> None:
    """Write heartbeats until `stopping` is set.

    Heartbeats use the same threads as moves, so a server that is too busy to accept a move also
    stops the clocks.
    """
    heartbeat_writer = clocks.HeartbeatWriter()
    while not stopping.is_set():
        if moment := await threads.play.call(beat, heartbeat_writer):
            await threads.catch_up()  # A move that came in time may be waiting for its view,
            await threads.catch_up()  # and then for its commit.
            await threads.play.call(follow_up, moment)
        await asyncio.sleep(clocks.BEAT_SECONDS)


def beat(heartbeat_writer: clocks.HeartbeatWriter) -> datetime | None:
    """Write a heartbeat. Returns the time to enforce deadlines up to, or None on failure."""
    try:
        close_old_connections()
        moment = heartbeat_writer.beat()
    except Exception as error:
        health.writes_fail.set()
        logger.warning("Clocks are stopped, as the heartbeat failed: %s", error)
        return None
    health.writes_fail.clear()
    return moment


def follow_up(moment: datetime) -> None:
    _attempt("Clocks were not enforced", lambda: clocks.enforce(moment))
    _attempt("The times of polls were not saved", presence.save)
    _attempt("Request counts were not saved", save_counts)


def _attempt(failure: str, call: Callable[[], None]) -> None:
    try:
        close_old_connections()
        call()
    except Exception as error:
        logger.warning("%s: %s", failure, error)
