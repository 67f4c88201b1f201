"""Clocks through outages, waits and steps of the system clock."""

import time
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.utils import timezone

from config.monitoring import health
from config.web import heartbeat
from games.models import Match
from games.services import clocks, loading, wakeups
from tests.support.api import ok, refused
from tests.support.work import work
from tests.tournaments.cups import control, new_cup

DAY = 24 * 3600


class Machine:
    """Two clocks that move only when told to, and a web process that reads them."""

    def __init__(self):
        self.system, self.monotonic = timezone.now(), time.monotonic()
        self.heartbeat_writer = clocks.HeartbeatWriter()

    def step(self, seconds):
        """Set the system clock."""
        self.system += timedelta(seconds=seconds)

    def stall(self, seconds):
        """Time passes with no heartbeat."""
        self.step(seconds)
        self.monotonic += seconds

    def beat(self):
        if moment := heartbeat.beat(self.heartbeat_writer):
            heartbeat.follow_up(moment)

    def run(self, seconds):
        for _ in range(seconds):
            self.stall(1)
            self.beat()

    def restart(self):
        self.heartbeat_writer = clocks.HeartbeatWriter()
        self.beat()


@pytest.fixture
def machine(db, monkeypatch):
    machine = Machine()
    monkeypatch.setattr(timezone, "now", lambda: machine.system)
    monkeypatch.setattr(clocks, "time", SimpleNamespace(monotonic=lambda: machine.monotonic))
    monkeypatch.setattr(heartbeat, "close_old_connections", lambda: None)  # the test's must stay
    machine.beat()
    yield machine
    health.writes_fail.clear()


@pytest.fixture
def match(machine, owner):
    return owner.new_match("north", "south", move_seconds=10, seed="clock")


@pytest.fixture
def slow(machine, monkeypatch):
    """Makes a function take two seconds, as waiting for a lock may."""

    def slow(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: (machine.stall(2), function(*given))[1])

    return slow


def check_it_has_a_new_clock(machine, owner, match):
    machine.run(10 + 4)
    assert owner.match(match)["turn"] == 0
    machine.run(1)
    assert owner.match(match)["forced"] == [0]


def test_a_steady_heartbeat_gives_no_extra_time(machine, owner, match):
    machine.run(9)
    assert owner.match(match)["deadline"] == match["deadline"]
    machine.run(1)
    assert owner.match(match)["forced"] == [0]


def test_a_deadline_that_fell_after_the_heartbeat_is_not_enforced(machine, owner, match):
    machine.run(9)
    beat = machine.heartbeat_writer.beat()
    machine.stall(2)
    clocks.enforce(beat)
    assert owner.match(match)["turn"] == 0


def test_clocks_restart_after_an_outage(machine, owner, match):
    machine.stall(11)
    machine.beat()
    check_it_has_a_new_clock(machine, owner, match)


def test_and_when_a_web_process_starts(machine, owner, match):
    machine.run(9)
    machine.stall(2)
    machine.restart()
    check_it_has_a_new_clock(machine, owner, match)


def test_an_outage_does_not_count_towards_expiry(machine, owner):
    match = owner.new_match("north", None)
    machine.stall(3 * DAY)
    machine.beat()
    assert owner.match(match)["status"] == "waiting"
    assert Match.objects.get().expires_at == machine.system + timedelta(days=1)


@pytest.mark.parametrize("seconds", [2, -2, 600, -600, 30 * DAY, -30 * DAY])
def test_no_step_of_the_clock_forces_or_expires_anything(machine, owner, match, seconds):
    waiting, untimed = owner.new_match("north", None), owner.new_match("north", "south")
    machine.run(9)
    for step in (seconds, -seconds):
        machine.step(step)
        machine.run(1)
    check_it_has_a_new_clock(machine, owner, match)
    assert [owner.match(each)["status"] for each in (waiting, untimed)] == ["waiting", "running"]
    assert Match.objects.get(pk=waiting["id"]).expires_at <= machine.system + timedelta(days=7)


def test_a_run_with_a_fast_clock_costs_later_matches_nothing(machine, owner):
    machine.step(600)
    machine.restart()
    machine.step(-600)
    machine.restart()
    match = owner.new_match("north", "south", move_seconds=20)
    machine.run(19)
    assert owner.match(match)["turn"] == 0
    machine.run(1)
    assert owner.match(match)["forced"] == [0]


def test_nor_does_a_step_between_a_beat_and_its_sweep(machine, owner):
    beat = machine.heartbeat_writer.beat()
    machine.step(-30 * DAY)
    matches = [owner.new_match("north", "south", move_seconds=300), owner.new_match("north", None)]
    clocks.enforce(beat)
    assert [(m["turn"], m["ended_at"]) for m in map(owner.match, matches)] == [(0, None)] * 2


def test_a_failed_metrics_write_restarts_no_clock(machine, owner, match, monkeypatch, caplog):
    monkeypatch.setattr(heartbeat, "save_counts", lambda: 1 / 0)
    machine.run(10)
    assert owner.match(match)["forced"] == [0]
    assert "Request counts were not saved" in caplog.text


def test_a_failed_heartbeat_stops_the_clocks_and_readiness(machine, owner, match, monkeypatch):
    def full(*_rows):
        raise OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(clocks, "update_rows", full)
        machine.run(11)
        assert "writes" in refused(owner.get("/readyz"), 503, "unavailable")["detail"]
    machine.beat()
    ok(owner.get("/readyz"))
    check_it_has_a_new_clock(machine, owner, match)


@pytest.mark.parametrize(("module", "name"), [(loading, "lock_many"), (wakeups, "wake")])
def test_a_move_that_waits_takes_no_time_from_the_next_seat(owner, match, slow, module, name):
    slow(module, name)
    assert ok(owner.move(match, "draw"))["seconds_left"] == 10


def test_a_beat_that_waited_for_the_lock_lets_the_waiting_moves_go_first(
    machine, owner, match, slow
):
    machine.run(9)
    slow(clocks, "_locked_heartbeat")
    machine.beat()
    assert ok(owner.move(match, "draw"))["forced"] == []
    machine.run(5)  # every beat waits now, and the clocks run all the same
    assert owner.match(match)["forced"] == [1]


def test_a_long_sweep_takes_no_time_from_the_next_seats(machine, owner, slow, monkeypatch):
    monkeypatch.setattr(clocks, "MATCHES_A_COMMIT", 1)
    monkeypatch.setattr(clocks, "BEAT_SECONDS", 3600)
    matches = [owner.new_match("north", "south", move_seconds=2) for _ in range(3)]
    slow(loading, "lock_many")
    machine.run(2)
    deadlines = sorted(datetime.fromisoformat(owner.match(match)["deadline"]) for match in matches)
    assert [(each - machine.system).total_seconds() for each in deadlines] == [-2, 0, 2]


def test_nor_does_starting_or_resuming_a_tournament(machine, organiser, slow):
    one, _ = organiser.new_player("one"), organiser.new_player("two")
    cup = new_cup(organiser, "one", "two", rotations=3)
    slow(wakeups, "wake")
    work()
    assert [match["seconds_left"] for match in ok(one.get("turns/"))["turns"]] == [30] * 3
    control(organiser, cup, "pause")
    control(organiser, cup, "resume")
    assert [match["seconds_left"] for match in ok(one.get("turns/"))["turns"]] == [30] * 3


def test_a_match_that_cannot_be_played_holds_up_no_other_clock(machine, owner, match):
    broken = owner.new_match("north", "south", move_seconds=9.5)
    Match.objects.filter(pk=broken["id"]).update(snapshot="{")
    machine.run(10)
    assert owner.match(match)["forced"] == [0]
