import logging
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from config.models import RequestCount, WorkerHeartbeat
from config.monitoring.logs import Formatter
from config.monitoring.requests import save_counts
from games.models import EndedCount, Match
from games.services import counts
from tests.support.api import ok, refused
from tests.support.work import work


def scrape(client):
    response = client.get("/metrics")
    assert response.status_code == 200
    families = text_string_to_metric_families(response.text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def logged(message, error=None):
    exc_info = error and (type(error), error, error.__traceback__)
    return Formatter().format(logging.makeLogRecord({"msg": message, "exc_info": exc_info}))


def test_health(anyone):
    assert ok(anyone.get("/healthz")) == ok(anyone.get("/readyz")) == {"status": "ok"}


def test_monitoring_answers_to_any_host_name_and_nothing_else_does(admin, client):
    headers = {"Host": "web:8000", "Authorization": f"Bearer {admin.key}"}
    paths = ["/healthz", "/readyz", "/metrics", "/", "/api/v1/games/"]
    statuses = [client.get(path, headers=headers).status_code for path in paths]
    assert statuses == [200, 200, 200, 400, 400]


def test_ended_matches_are_counted_without_being_read(admin):
    admin.new_player("north")
    ok(admin.post(f"matches/{admin.new_match('north', None)['id']}/cancel/"))
    for _ in range(2):
        ok(admin.post(f"matches/{admin.new_match('north', 'greedy')['id']}/resign/"))
    admin.new_tournament("random", "greedy", options={"round_limit": 1})
    work()
    Match.objects.all().delete()

    for rows in (4, 2):
        metrics = scrape(admin)
        assert [metrics["kortbord_matches", "lama", s] for s in ("finished", "cancelled")] == [4, 1]
        assert EndedCount.objects.count() == rows
        counts.fold()


def test_metrics_are_for_admins_and_the_scraper(anyone, owner, admin, settings):
    refused(anyone.get("/metrics"), 401, "not_authenticated")
    refused(anyone.using(" ").get("/metrics"), 401, "bad_key")
    refused(owner.get("/metrics"), 403, "forbidden")
    refused(admin.new_player("admins").get("/metrics"), 403, "forbidden")
    settings.METRICS_TOKEN = "the-token"
    assert scrape(anyone.using("the-token")).keys() <= scrape(admin).keys()


def test_metrics_show_matches_work_and_workers(admin):
    admin.new_match("greedy", "random")
    WorkerHeartbeat.objects.create(queue="live", at=timezone.now())
    WorkerHeartbeat.objects.create(queue="bulk", at=timezone.now() - timedelta(minutes=1))
    metrics = scrape(admin)
    assert metrics["kortbord_matches", "lama", "running"] == 1
    assert metrics["kortbord_jobs", "bulk", "waiting"] == 1
    assert (metrics["kortbord_worker_up", "live"], metrics["kortbord_worker_up", "bulk"]) == (1, 0)


def test_request_counts_add_to_those_of_other_processes(admin):
    save_counts()
    RequestCount.objects.all().delete()
    route = "api/v1/games/<slug:game>/"
    RequestCount.objects.create(method="GET", route=route, status=200, requests=5)
    ok(admin.get("games/lama/"))
    ok(admin.get("games/idiot/"))
    assert scrape(admin)["kortbord_http_request_seconds_count", "GET", route, "200"] == 7


def test_a_log_hides_keys(owner):
    assert logged(f"GET /?key={owner.key} failed") == "GET /?key=[hidden] failed"


def test_a_log_hides_the_row_that_a_constraint_refused(owner):
    owner.new_match("north", "south", seed="a sealed seed")
    with pytest.raises(IntegrityError) as refusal, transaction.atomic():
        Match.objects.update(sealed=False)
    text = logged("failed", refusal.value)
    assert "a_live_match_is_sealed" in text
    assert "a sealed seed" not in text


def test_text_cannot_pose_as_a_log_entry():
    assert logged("name\r2026 ERROR forged\x1b[2J") == "name\n    2026 ERROR forged\\x1b[2J"


def test_the_log_names_matches_and_tournaments_but_no_secret(
    organiser, caplog, django_capture_on_commit_callbacks
):
    organiser.new_player("north")
    cup = organiser.new_tournament("north", "greedy", seed="a secret seed")
    work()
    matches = organiser.matches(tournament=cup["id"])
    with django_capture_on_commit_callbacks(execute=True):
        for match in matches:
            ok(organiser.post(f"matches/{match['id']}/resign/"))
    work()
    assert caplog.messages == [
        f"Tournament {cup['id']} is running",
        *(f"Match {m['id']} of tournament {cup['id']} has ended: forfeit" for m in matches),
        f"Tournament {cup['id']} is finished",
    ]
