import uuid
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from games.models import Job, Queue
from games.services import jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def job():
    ask()
    return Job.objects.get()


@pytest.fixture
def messages_sent(django_capture_on_commit_callbacks):
    """How many messages a call would hand to the broker."""

    def messages_sent(call):
        with django_capture_on_commit_callbacks() as messages:
            call()
        return len(messages)

    return messages_sent


def ask():
    jobs.request("a.task", "a target", Queue.LIVE)


def sweep_after(seconds):
    jobs.resend_overdue(timezone.now() + timedelta(seconds=seconds))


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
    assert messages_sent(ask) == 1
    assert messages_sent(ask) == 0
    assert messages_sent(lambda: sweep_after(1)) == 0


def test_a_lost_message_is_sent_again(job, messages_sent):
    assert messages_sent(lambda: sweep_after(60)) == 1
    assert messages_sent(lambda: sweep_after(1)) == 0


def test_a_repeated_message_does_nothing_during_the_work_or_after(job):
    targets = []

    def work(target, lease):
        targets.append(target)
        jobs.run(job.pk, work)

    jobs.run(job.pk, work)
    jobs.run(job.pk, work)
    assert targets == ["a target"]
    assert not Job.objects.exists()


def test_a_request_that_comes_during_the_work_is_not_lost(job, messages_sent):
    assert messages_sent(lambda: jobs.run(job.pk, lambda target, lease: ask())) == 1
    assert Job.objects.get().claim is None


def test_a_dead_workers_job_goes_to_another(job):
    with pytest.raises(SystemExit):
        jobs.run(job.pk, die)
    sweep_after(60)
    jobs.run(job.pk, lambda target, lease: None)
    assert not Job.objects.exists()


def test_renewing_keeps_a_long_job_and_notices_a_lost_one(job, settings):
    settings.LEASE_SECONDS = 0
    steps = []

    def work(target, lease):
        claimed_until = Job.objects.get().due_at
        lease.renew()
        steps.append(Job.objects.get().due_at > claimed_until)
        Job.objects.update(claim=uuid.uuid4())
        lease.renew()
        steps.append("went on regardless")

    jobs.run(job.pk, work)
    assert steps == [True]
    assert Job.objects.get().error == ""


def test_a_job_that_keeps_failing_is_parked_with_its_error_until_retried(job, messages_sent):
    for _ in range(jobs.MAX_ATTEMPTS):
        assert not Job.objects.get().parked
        jobs.run(job.pk, fail)
    assert "out of cheese" in Job.objects.get(parked=True).error
    assert messages_sent(ask) == messages_sent(lambda: sweep_after(3600)) == 0

    jobs.retry(Job.objects.all())
    assert messages_sent(lambda: sweep_after(1)) == 1


def test_so_is_one_that_keeps_killing_its_worker(job):
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            jobs.run(job.pk, die)
        sweep_after(60)
    assert "died" in Job.objects.get(parked=True).error
