"""Request totals. Each process adds its counts to shared totals in the database."""

import threading
import time
from collections import defaultdict
from functools import partial
from http import HTTPMethod

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponseBase

from config.middleware import GetResponse
from config.models import RequestCount
from games.api.waiter import Finish, PendingResponse, waiter_of

_lock = threading.Lock()
_unsaved: defaultdict[tuple[str, str, int], list[float]] = defaultdict(lambda: [0, 0.0])


def count_requests(get_response: GetResponse) -> GetResponse:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        if isinstance(response, PendingResponse):
            response.finish = partial(_count_when_finished, request, started, response.finish)
        else:
            _count(request, response.status_code, time.perf_counter() - started)
        return response

    return middleware


async def _count_when_finished(
    request: HttpRequest, started: float, finish: Finish
) -> HttpResponseBase:
    """Count a deferred request, excluding its waiting time. A disconnect counts as a 200."""
    status = 200
    try:
        response = await finish()
        status = response.status_code
        return response
    finally:
        waited = waiter_of(request).seconds_waited
        _count(request, status, time.perf_counter() - started - waited)


def _count(request: HttpRequest, status: int, seconds: float) -> None:
    # Labels come from fixed sets, so that a client cannot create arbitrary rows.
    method = request.method if request.method in HTTPMethod.__members__ else "OTHER"
    route = request.resolver_match.route if request.resolver_match else "other"
    with _lock:
        totals = _unsaved[str(method), route, status]
        totals[0] += 1
        totals[1] += seconds


def save_counts() -> None:
    with _lock:
        counts = sorted(_unsaved.items())  # one order, so that two processes cannot deadlock
        _unsaved.clear()
    if not counts:
        return
    with transaction.atomic():
        for (method, route, status), (requests, seconds) in counts:
            row, _ = RequestCount.objects.get_or_create(method=method, route=route, status=status)
            row.requests, row.seconds = F("requests") + int(requests), F("seconds") + seconds
            row.save()
