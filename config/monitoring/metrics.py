"""Prometheus metrics. They are read from the database, so all web processes report the same."""

from collections.abc import Iterable, Iterator

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric, SummaryMetricFamily
from prometheus_client.registry import Collector

from config.models import RequestCount
from config.monitoring.requests import save_counts
from config.monitoring.workers import queue_health
from games.services import counts
from players.api.authentication import bearer_token
from players.common.refusals import Forbidden, NotAuthenticated
from players.services.keys import find_key
from tournaments.models import Tournament


def metrics(request: HttpRequest) -> HttpResponse:
    token = bearer_token(request)
    if token is None:
        raise NotAuthenticated("Send KORTBORD_METRICS_TOKEN, or an admin's key, as a bearer token.")
    if not (settings.METRICS_TOKEN and constant_time_compare(token, settings.METRICS_TOKEN)):
        key = find_key(token)
        if key.player or not key.account.is_superuser:
            raise Forbidden("Only an admin's account key can read the metrics.")
    save_counts()
    return HttpResponse(generate_latest(DatabaseCollector()), content_type=CONTENT_TYPE_LATEST)


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield _by_game_and_status("matches", counts.by_game_and_status())
        tournaments = Tournament.objects.values_list("game", "status").annotate(Count("pk"))
        yield _by_game_and_status("tournaments", tournaments)
        yield from _queues()
        yield _requests()


def _by_game_and_status(name: str, rows: Iterable[tuple[str, str, int]]) -> Metric:
    gauge = GaugeMetricFamily(f"kortbord_{name}", f"Stored {name}.", labels=["game", "status"])
    for game, status, count in rows:
        gauge.add_metric([game, status], count)
    return gauge


def _queues() -> list[Metric]:
    jobs = GaugeMetricFamily("kortbord_jobs", "Work that is owed.", labels=["queue", "state"])
    age = GaugeMetricFamily("kortbord_oldest_job_seconds", "The longest wait.", labels=["queue"])
    alive = GaugeMetricFamily("kortbord_worker_up", "1 if it has a worker.", labels=["queue"])
    now = timezone.now()
    for health in queue_health(now):
        for state in ("waiting", "running", "parked"):
            jobs.add_metric([health.queue, state], getattr(health, state))
        age.add_metric([health.queue], (now - (health.oldest_waiting or now)).total_seconds())
        alive.add_metric([health.queue], health.alive)
    return [jobs, age, alive]


def _requests() -> Metric:
    summary = SummaryMetricFamily(
        "kortbord_http_request_seconds",
        "Time spent on requests, without a long poll's waiting.",
        labels=["method", "route", "status"],
    )
    for row in RequestCount.objects.all():
        summary.add_metric([row.method, row.route, str(row.status)], row.requests, row.seconds)
    return summary
