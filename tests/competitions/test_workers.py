"""How a competition's members share its workers, and work that no worker can do."""

import shutil
import uuid

import pytest
from django.test import Client

from games.models import BotFault, Job, Match, Priority, Queue
from games.services import bots, jobs, leases, sandboxes, workers
from players.models import Version
from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.competitions.test_pages import DASHBOARD
from tests.dashboard.browsing import press, signed_in
from tests.pages.reading import read
from tests.support.api import ok, refused
from tests.support.server import ROOT
from tests.support.work import deliver, work
from tests.tournaments.cups import verified
from tournaments.services.competitions.checking import CHECK_VERSION
from tournaments.services.queueing import PLAY_BATCH

pytestmark = pytest.mark.slow


def take_turn():
    """Do the job that a free worker would choose, and return it."""
    deliver(job := workers.next_job(Queue.BULK))
    return job


def checked():
    done = Version.objects.exclude(status="checking").order_by("pk")
    return [(version.player.name, version.number) for version in done]


def test_many_uploads_take_one_members_share_and_the_newest_goes_first(course, student):
    hog = student("hog")
    for number in range(6):
        ok(hog.upload("hog", f"{QUITS}# {number}"), 201)
    while (held := workers.next_job(Queue.BULK)).task != CHECK_VERSION:
        deliver(held)
    assert Version.objects.get(pk=held.target).number == 6
    Job.objects.filter(pk=held.pk).update(claim=uuid.uuid4())  # Its bot is slow to load.

    student("ada", PLAYS)
    while not course.lines().get("ada", {}).get("rating"):
        job = take_turn()
        assert job.task != PLAY_BATCH or job.member.username == "ada"

    assert checked() == [("ada", 1)]


def test_the_final_waits_only_for_checks_that_can_count(course, student):
    ada = student("ada")
    for code in (QUITS, QUITS, PLAYS, BROKEN):
        ok(ada.upload("ada", code), 201)
    course.close()
    while not course.now()["final"]:
        take_turn()
    assert (checked(), course.final()["versions"]) == ([("ada", 3), ("ada", 4)], {"ada": 3})
    work()
    assert len(checked()) == 4


def test_a_member_that_has_used_the_workers_waits_for_one_that_has_not(course, student):
    ada = student("ada", PLAYS)
    while not checked():
        take_turn()
    ok(ada.upload("ada", QUITS), 201)
    student("bob", QUITS)
    while len(checked()) < 2:
        take_turn()
    assert checked() == [("ada", 1), ("bob", 1)]


def test_a_first_rating_keeps_its_priority_when_it_gives_way(student, monkeypatch):
    student("ada", PLAYS)
    while (job := workers.next_job(Queue.BULK)).task != PLAY_BATCH:
        deliver(job)
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    deliver(job)
    assert Job.objects.get(target=job.target).priority == Priority.HIGH


def test_a_final_does_not_give_way_to_a_check_that_cannot_count(course, student, monkeypatch):
    ada = student("ada", QUITS)
    ok(ada.upload("ada", PLAYS), 201)
    course.close()
    while not course.now()["final"] or workers.next_job(Queue.BULK).task != PLAY_BATCH:
        take_turn()
    Job.objects.filter(priority=Priority.URGENT).delete()
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    take_turn()
    assert checked() == [("ada", 2)]
    assert Match.objects.filter(tournament_id=course.now()["final"]).exists()


def test_a_removed_members_checks_stop(course, student):
    ada = student("ada", QUITS)
    ok(ada.upload("ada", PLAYS), 201)
    course.organiser.delete(course.path("members/ada/"))

    assert not Job.objects.filter(task=CHECK_VERSION).exists()
    version = ok(ada.get("players/ada/versions/2/"))
    assert (version["status"], "removed from its competition" in version["report"]) == (
        "failed",
        True,
    )


@pytest.fixture
def lose_node(monkeypatch):
    """Call it to take Node off the PATH. It returns a function that puts Node back."""
    which = shutil.which
    if not which("node"):
        pytest.skip("Node is not installed.")

    def lose_node():
        bots.pool.close()
        monkeypatch.setattr(shutil, "which", lambda name: None if name == "node" else which(name))
        return lambda: monkeypatch.setattr(shutil, "which", which)

    return lose_node


def fail_often():
    for _ in range(2 * jobs.MAX_ATTEMPTS):
        for job in Job.objects.all():
            deliver(job)
    assert Job.objects.stalled().exists()
    assert not Job.objects.filter(parked=True).exists()


def carry_on():
    while job := Job.objects.order_by("due_at").first():
        deliver(job)


def hand_in_javascript(student):
    return ok(student.upload("ada", (ROOT / "examples/bot.mjs").read_text(), "bot.mjs"), 201)


def test_a_final_waits_for_node_and_says_so(course, student, lose_node):
    hand_in_javascript(ada := student("ada"))
    course.close()
    while not course.now()["final"]:
        take_turn()
    restore = lose_node()
    fail_often()

    [cause] = ok(course.organiser.get(course.path("delays/")))["waiting_for"]
    assert "needs node" in cause
    refused(ada.get(course.path("delays/")), 403, "forbidden")
    for path in (f"/competitions/{course.id}/", f"{DASHBOARD}{course.id}/change/"):
        assert cause in read(signed_in("organiser"), path).text
    public = read(Client(), f"/competitions/{course.id}/").text
    assert ("cannot run some bots" in public, "node" in public) == (True, False)

    restore()
    carry_on()
    assert (course.now()["status"], BotFault.objects.count()) == ("finished", 0)
    verified(course.organiser, course.final())


@pytest.mark.parametrize("had_node", [True, False])
def test_a_check_waits_for_node_only_on_a_server_that_has_had_it(
    course, student, lose_node, had_node
):
    if had_node:
        sandboxes.run_self_test()
    restore = lose_node()
    sandboxes.run_self_test()  # The worker restarts.
    hand_in_javascript(ada := student("ada"))
    course.close()
    if had_node:
        fail_often()
        restore()
    carry_on()
    version = ok(ada.get("players/ada/versions/1/"))
    assert (version["status"] == "ready", "needs node" in version["report"]) == (
        had_node,
        not had_node,
    )


def test_the_organiser_can_retry_a_parked_job(course, student):
    ada = student("ada", PLAYS)
    Job.objects.filter(task=CHECK_VERSION).update(parked=True, error="Its worker died.")
    refused(ada.post(course.path("retry/")), 403, "forbidden")
    teacher = signed_in("organiser")
    assert "A check kept failing" in read(teacher, f"{DASHBOARD}{course.id}/change/").text

    press(teacher, f"{DASHBOARD}{course.id}/retry/")

    assert Job.objects.claimable().filter(task=CHECK_VERSION).exists()
