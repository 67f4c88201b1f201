from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from config.errors import problem_response
from players.common import redis


def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        if settings.REDIS_URL:
            redis.client().ping()
    except Error:
        return problem_response(503, "unavailable", "The database is not answering.")
    except RedisError:
        return problem_response(503, "unavailable", "Redis is not answering.")
    return alive(request)
