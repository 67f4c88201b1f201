import shutil
from pathlib import Path
from threading import Event

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from config.errors import problem_response
from players.common import redis

LEAST_FREE_BYTES = 8 * 2**20
"""Space for SQLite's log and one commit. With less, writes begin to fail intermittently."""

writes_fail = Event()
"""Set while this process's heartbeat cannot be written."""


def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> JsonResponse:
    if problem := _readiness_problem():
        return problem_response(503, "unavailable", problem)
    return alive(request)


def _readiness_problem() -> str | None:
    if any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in _folders_written_to()):
        return "The disk is full."
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        if settings.REDIS_URL:
            redis.client().ping()
    except Error:
        return "The database is not answering."
    except RedisError:
        return "Redis is not answering."
    return "The database is not taking writes." if writes_fail.is_set() else None


def _folders_written_to() -> list[Path]:
    folders = [settings.QUEUE_DIR] if settings.QUEUE_DIR else []
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    return folders
