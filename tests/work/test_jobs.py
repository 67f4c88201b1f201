import uuid
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone

from games.models import Job, Queue
from games.services import jobs, workers

pytestmark = pytest.mark.django_db


@pytest.fixture
def job():
    ask()
    return Job.objects.get()


@pytest.fixture
def run(settings, monkeypatch):
    """Gives the live queue a message, with this function as the job's."""
    settings.JOBS = {"a.task": "unused"}

    def run(function):
        monkeypatch.setattr(workers, "import_string", lambda _path: function)
        if job := workers.next_job(Queue.LIVE):
            workers.run(job)

    return run


@pytest.fixture
def messages_sent(django_capture_on_commit_callbacks):
    """How many messages a call hands to the broker."""

    def messages_sent(call):
        with patch.object(jobs, "announce") as announce:
            with django_capture_on_commit_callbacks(execute=True):
                call()
            return announce.call_count

    return messages_sent


@pytest.fixture
def wait(monkeypatch):
    """Moves the system clock, then sweeps."""

    def wait(seconds):
        now = timezone.now() + timedelta(seconds=seconds)
        monkeypatch.setattr(timezone, "now", lambda: now)
        jobs.sweep()

    return wait


def ask():
    jobs.request("a.task", "a target", Queue.LIVE, None)


def succeed(target, lease):
    pass


def fail(target, lease):
    raise ValueError("out of cheese")


def die(target, lease):
    raise SystemExit


def test_a_job_goes_with_the_change_that_called_for_it():
    with transaction.atomic():
        ask()
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_work_that_is_queued_gets_no_second_message(messages_sent):
    assert messages_sent(jobs.sweep) == 0
    assert messages_sent(ask) == 1
    assert messages_sent(ask) == 0


def test_a_lost_message_is_sent_again_but_once_for_a_whole_queue(job, messages_sent):
    jobs.request("a.task", "another target", Queue.LIVE, None)
    assert messages_sent(jobs.sweep) == 1


def test_a_repeated_message_does_nothing_during_the_work_or_after(job, run):
    targets = []

    def work(target, lease):
        targets.append(target)
        run(work)
        workers.run(job)

    run(work)
    run(work)
    workers.run(job)
    assert targets == ["a target"]
    assert not Job.objects.exists()


def test_a_request_that_comes_during_the_work_is_not_lost(job, run):
    run(lambda target, lease: ask())
    assert workers.next_job(Queue.LIVE) == job


def test_a_dead_workers_job_goes_to_another(job, run, wait):
    with pytest.raises(SystemExit):
        run(die)
    wait(1)
    assert workers.next_job(Queue.LIVE) is None
    wait(60)
    run(succeed)
    assert not Job.objects.exists()


def test_a_clock_that_is_set_back_holds_up_no_job(job, run, wait):
    wait(-600)
    with pytest.raises(SystemExit):
        run(die)
    wait(-600)
    run(succeed)
    assert not Job.objects.exists()


def test_a_claim_lasts_as_long_as_its_own_worker_said(job, run, wait, settings):
    settings.LEASE_SECONDS = 600
    with pytest.raises(SystemExit):
        run(die)
    settings.LEASE_SECONDS = 20
    wait(100)
    assert workers.next_job(Queue.LIVE) is None


def test_renewing_keeps_a_long_job_and_notices_a_lost_one(job, run, settings):
    settings.LEASE_SECONDS = 0
    steps = []

    def work(target, lease):
        claimed_until = Job.objects.get().due_at
        lease.renew()
        steps.append(Job.objects.get().due_at > claimed_until)
        Job.objects.update(claim=uuid.uuid4())
        lease.renew()
        steps.append("went on regardless")

    run(work)
    assert steps == [True]
    assert Job.objects.get().error == ""


def test_a_job_that_keeps_failing_is_parked_with_its_error_until_retried(
    job, run, wait, messages_sent
):
    for _ in range(jobs.MAX_ATTEMPTS):
        assert not Job.objects.get().parked
        run(fail)
        assert workers.next_job(Queue.LIVE) is None  # it pauses first
        wait(60)
    assert "out of cheese" in Job.objects.get(parked=True).error
    assert messages_sent(ask) == messages_sent(lambda: wait(3600)) == 0

    jobs.retry(Job.objects.all())
    assert messages_sent(jobs.sweep) == 1


def test_so_is_one_that_keeps_killing_its_worker(job, run, wait):
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run(die)
        wait(60)
    assert "died" in Job.objects.get(parked=True).error
