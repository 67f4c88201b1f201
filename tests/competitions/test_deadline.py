"""What counts at the deadline, the final, and what the organiser takes home."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Job
from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.support.api import ok, refused
from tests.support.bots import write_zip
from tests.support.work import deliver, work
from tests.tournaments.cups import remove, verified
from tournaments.formats.final import plan_final
from tournaments.formats.limits import MOST_ENTRANTS, MOST_MATCHES
from tournaments.models import Competition, Tournament
from tournaments.services.competitions import closing
from tournaments.services.competitions.checking import CHECK_VERSION
from tournaments.services.queueing import ADVANCE_COMPETITION

pytestmark = pytest.mark.slow


def pass_the_deadline():
    """It comes while no worker is looking."""
    Competition.objects.update(closes_at=timezone.now())


def test_an_upload_counts_by_when_it_arrived_and_not_by_its_check(course, student):
    ada, bob = student("ada", QUITS), student("bob", QUITS)
    work()
    ok(ada.upload("ada", PLAYS), 201)
    pass_the_deadline()
    ok(bob.upload("bob", PLAYS), 201)

    closing.sweep()
    deliver(Job.objects.get(task=ADVANCE_COMPETITION))
    assert (course.now()["status"], course.now()["final"]) == ("final", None)
    work()

    assert course.final()["versions"] == {"ada": 2, "bob": 1}
    assert course.now()["status"] == "finished"
    assert course.log()[-1] | {"at": 0} == {
        "at": 0,
        "actor": None,
        "action": "close",
        "member": None,
        "player": None,
        "detail": "",
    }
    verified(course.organiser, course.final())


def test_nothing_changes_after_the_deadline_though_no_worker_has_closed_it(course, student, owner):
    ada = student("ada", QUITS)
    ok(ada.upload("ada", PLAYS), 201)
    work()
    pass_the_deadline()

    ok(ada.patch("players/ada/", version=1))
    refused(owner.post(course.path("members/"), join_code=course.code), 409, "wrong_status")
    later = (timezone.now() + timedelta(days=1)).isoformat()
    refused(course.organiser.patch(course.path(), closes_at=later), 409, "wrong_status")
    work()

    assert course.final()["versions"] == {"ada": 2}


def test_a_last_version_that_fails_leaves_the_one_before(course, student):
    ada = student("ada", PLAYS)
    ok(ada.upload("ada", BROKEN), 201)
    course.close()
    refused(course.organiser.post(course.path("close/")), 409, "wrong_status")
    work()

    assert (course.final()["entrants"], course.final()["versions"]) == (
        ["ada", "greedy"],
        {"ada": 1},
    )
    assert Tournament.objects.count() == 1
    assert course.final()["seed"] != Tournament.with_ladders.get(pk=course.id).seed


def test_with_no_bot_that_works_there_is_no_final(course, student):
    student("ada")
    assert (course.close()["status"], course.now()["final"]) == ("finished", None)


@pytest.mark.parametrize("through", ["competitions", "tournaments"])
def test_cancelling_it_or_its_final_cancels_both(course, student, through):
    student("ada", PLAYS)
    work()
    final = course.close()["final"]
    ok(
        course.organiser.post(
            f"{through}/{course.id if through == 'competitions' else final}/cancel/"
        )
    )
    work()
    assert (course.now()["status"], course.final()["status"]) == ("cancelled", "cancelled")


def test_the_downloads_have_every_member(course, student, owner, tmp_path):
    files = {"code/bot.py": PLAYS, "report.txt": "å"}
    ada = student("ada", real_name="Ada L.")
    ok(ada.upload("ada", write_zip(tmp_path / "a.zip", files).read_bytes(), "a.zip"), 201)
    student("bob", BROKEN), student("cheat", PLAYS), student("dee", QUITS)
    ok(owner.post(course.path("members/"), join_code=course.code), 201)
    course.close()
    work()
    remove(course.organiser, course.final(), "cheat")
    work()

    results = course.results()
    assert {name: (row["status"], bool(row["rank"])) for name, row in results.items()} == {
        "ada": ("ready", True),
        "bob": ("failed", False),
        "cheat": ("disqualified", False),
        "dee": ("ready", True),
        "owner": ("nothing", False),
    }
    for row in course.organiser.standings(course.final()):
        assert float(results[row["player"]]["score"]) == row["score"]
    assert course.sources() == {
        **dict.fromkeys(["ada/", "bob/", "cheat/", "dee/", "owner/"], ""),
        **{f"ada/{name}": text for name, text in files.items()},
        "bob/bot.py": BROKEN,
        "cheat/bot.py": PLAYS,
        "dee/bot.py": QUITS,
    }


@pytest.mark.parametrize(
    ("entrants", "seats", "rotations", "format"),
    [
        (30, 2, None, "round_robin"),
        (30, 4, None, "round_robin"),
        (50, 4, None, "swiss"),
        (50, 4, 1, "round_robin"),
        (300, 2, 100, "swiss"),
        (MOST_ENTRANTS, 2, 10_000, "swiss"),
    ],
)
def test_the_final_is_a_round_robin_where_that_fits(entrants, seats, rotations, format):
    final = plan_final(entrants, seats, rotations)
    assert (final.format, 0 < final.matches <= MOST_MATCHES) == (format, True)


def test_a_member_cannot_withdraw_from_the_final(course, student):
    ada, _ = student("ada", PLAYS), student("bob", QUITS)
    work()
    refused(ada.delete(f"tournaments/{course.close()['final']}/entries/ada/"), 403, "forbidden")


def test_a_stuck_check_holds_up_the_final_only_if_it_matters_and_until_its_member_goes(
    course, student
):
    ada, _ = student("ada", QUITS), student("bob", QUITS)
    Job.objects.filter(task=CHECK_VERSION).delete()
    ok(ada.upload("ada", PLAYS), 201)
    course.close()
    work()
    assert course.now()["final"] is None

    assert course.organiser.delete(course.path("members/bob/")).status_code == 204
    work()

    assert course.final()["versions"] == {"ada": 2}
    refused(course.organiser.delete(course.path("members/ada/")), 409, "wrong_status")
