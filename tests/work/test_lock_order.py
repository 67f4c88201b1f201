"""Work that meets a batch of moves half-way through taking its locks. Only PostgreSQL has those."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from django.db import connection, transaction

from games.models import Match
from games.services import store
from games.services.bots import create_house_bots
from tests.competitions.classes import QUITS, Class
from tests.support.api import eventually, ok
from tests.support.server import POSTGRES_URL
from tests.support.work import EndlessLease, work
from tests.tournaments.cups import control, new_cup
from tournaments.models import Rotation
from tournaments.services import running

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(not POSTGRES_URL, reason="SQLite has one lock, so none can be out of order"),
]


@contextmanager
def batch():
    """A transaction of its own, and a function that locks a match in it or fails at once."""
    with closing(connection.copy()) as other:
        other.set_autocommit(False)
        query = "SELECT 1 FROM games_match WHERE id = %s FOR NO KEY UPDATE NOWAIT"
        yield lambda match_id: other.cursor().execute(query, [match_id])
        other.rollback()


def in_a_thread(threads, call):
    """Starts the call, and returns its future once it has ended or is waiting for a lock."""

    def run():
        with closing(connection):
            return call()

    def is_blocked():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")  # in case this is in a transaction
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity "
                "WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            return cursor.fetchone()

    future = threads.submit(run)
    eventually(lambda: future.done() or is_blocked())
    return future


def test_restarting_clocks_leaves_alone_a_match_that_it_has_not_locked(owner, monkeypatch):
    older = owner.new_match("north", "south", move_seconds=60)
    update_rows, newer = store.update_rows, []

    def after_a_match_has_started(rows, fields):
        monkeypatch.setattr(store, "update_rows", update_rows)
        new = in_a_thread(threads, lambda: owner.new_match("north", "south", move_seconds=60))
        newer.append(new.result())
        lock(newer[0]["id"])
        connection.cursor().execute("SET LOCAL lock_timeout = '1s'")
        update_rows(rows, fields)

    monkeypatch.setattr(store, "update_rows", after_a_match_has_started)
    with ThreadPoolExecutor() as threads, batch() as lock, transaction.atomic():
        store.restart_clocks(timedelta(seconds=5), timedelta(0))
    assert owner.match(older)["deadline"] > older["deadline"]
    assert owner.match(newer[0])["deadline"] == newer[0]["deadline"]


@pytest.mark.parametrize("action", ["advance", "pause", "cancel"])
def test_a_duplicate_deal_is_unsealed_in_id_order(organiser, action):
    create_house_bots()
    me = organiser.new_player("me")
    cup = new_cup(organiser, "me", "greedy", deals="duplicate", rotations=4)
    work()
    matches = Match.objects.order_by("pk")
    first = matches[0].pk
    # The rotation of the first id ends, with another. The others are still being played.
    rotations = sorted(Rotation.objects.all(), key=lambda each: first not in each.match_ids())
    ended = [pk for rotation in rotations[:2] for pk in rotation.match_ids()]
    for pk in sorted(ended, reverse=True):
        ok(me.post(f"matches/{pk}/resign/"))

    with ThreadPoolExecutor() as threads, batch() as lock:
        lock(first)  # as a batch that began when the match was unfinished still does
        if action == "advance":
            unsealing = in_a_thread(threads, lambda: running.advance(cup["id"], EndlessLease()))
        else:
            unsealing = in_a_thread(threads, lambda: control(organiser, cup, action))
        assert not unsealing.done()
        for match in matches.all():
            lock(match.pk)
    unsealing.result()
    assert not Match.objects.filter(pk__in=ended, sealed=True).exists()


def test_the_last_match_of_a_chosen_seed_does_not_wait_for_the_others(owner):
    first, last = (owner.new_match("north", "south", seed="shared") for _ in range(2))
    ok(owner.post(f"matches/{first['id']}/resign/"))

    with ThreadPoolExecutor() as threads, batch() as lock:
        lock(first["id"])
        ending = in_a_thread(threads, lambda: owner.post(f"matches/{last['id']}/resign/"))
        assert ending.done()
    assert (ok(ending.result())["seed"], owner.match(first)["seed"]) == ("shared", None)
    work()
    assert owner.match(first)["seed"] == "shared"


def test_closing_a_competition_waits_for_an_upload_that_is_being_stored(uploads, organiser, owner):
    create_house_bots()
    course = Class(organiser)
    course.join(owner, "ada")

    with ThreadPoolExecutor() as threads:
        with transaction.atomic():
            ok(owner.upload("ada", QUITS), 201)
            closing_it = in_a_thread(threads, course.close)
            assert not closing_it.done()
        assert closing_it.result()["status"] == "final"
    work()
    assert course.final()["versions"] == {"ada": 1}
