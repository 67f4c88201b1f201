"""Request totals. Each process adds its own to the database, where they are right for all."""

import threading
import time
from collections import defaultdict
from http import HTTPMethod

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponseBase

from config.middleware import GetResponse
from config.models import RequestCount
from games.api.polling import poll_of

_lock = threading.Lock()
_unsaved: defaultdict[tuple[str, str, int], list[float]] = defaultdict(lambda: [0, 0.0])


def count_requests(get_response: GetResponse) -> GetResponse:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        # Labels come from fixed sets, so that no client can make up new rows.
        method = request.method if request.method in HTTPMethod.__members__ else "OTHER"
        route = request.resolver_match.route if request.resolver_match else "other"
        with _lock:
            totals = _unsaved[str(method), route, response.status_code]
            totals[0] += poll_of(request).first_run
            totals[1] += time.perf_counter() - started
        return response

    return middleware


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
