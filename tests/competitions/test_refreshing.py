"""A page that refreshes itself stops only when it shows the end of the work."""

from itertools import count

import pytest
from django.core.cache import caches
from django.db import connection, transaction

from tests.competitions.classes import DASHBOARD, PLAYS, QUITS
from tests.dashboard.browsing import signed_in
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import EndlessLease, work
from tournaments.services.competitions import running, snapshots

pytestmark = pytest.mark.slow


def read_with_work_before_query(client, path, number):
    """The page, if the workers end just before that query. None if it has fewer queries."""
    numbers = count()

    def interrupt(execute, *query):
        if next(numbers) == number:
            work()
        return execute(*query)

    with transaction.atomic(), connection.execute_wrapper(interrupt):
        caches["template_fragments"].clear()
        snapshots._latest.cache_clear()  # Both may hold what was rolled back.
        page = read(client, path)
        transaction.set_rollback(True)
    return page if next(numbers) > number else None


def check_the_last_refresh(client, path, showing):
    """Whenever the workers end, a page that asks for no further refresh shows this text."""
    before = read(client, path)
    assert before.values_of("data-refresh")
    assert showing not in before.text
    last_pages = 0
    for number in count():
        page = read_with_work_before_query(client, path, number)
        if page is None or page.values_of("data-refresh"):
            break
        assert showing in page.text, f"The workers ended before query {number}."
        last_pages += 1
    assert last_pages


@pytest.fixture
def running_late_entry(course, student):
    course.edit(final_rotations=1)
    student("ada", QUITS)
    dee = student("dee")
    course.extend("dee")
    course.close()
    ok(dee.upload("dee", PLAYS, competition=course.id), 201)
    work()
    course.extend("dee", None)
    running.advance(course.id, EndlessLease())


def test_a_member_sees_the_score_of_a_late_entry(course, running_late_entry):
    path = f"/competitions/{course.id}/"
    check_the_last_refresh(signed_in("dee"), path, "Your late entry, version 1, has a score")


def test_the_organiser_sees_the_end_of_a_late_entry(course, running_late_entry):
    path = f"{DASHBOARD}{course.id}/change/"
    check_the_last_refresh(signed_in("organiser"), path, "(dee, late) is finished")


def test_the_organiser_sees_the_evaluations_end_after_cancelling_the_final(course, student):
    course.edit(baselines=["random"])
    student("ada", QUITS)
    work()
    course.close()
    ok(course.organiser.post(f"tournaments/{course.final()['id']}/cancel/"))
    path = f"{DASHBOARD}{course.id}/change/"
    check_the_last_refresh(signed_in("organiser"), path, "against random is cancelled")


def test_an_owner_sees_the_check_of_a_ready_version_for_another_competition(course, student):
    student("ada", QUITS)
    work()
    course.close()
    work()
    course.copy(members=True)
    check_the_last_refresh(signed_in("ada"), "/players/ada/versions/", "It counts in Two.")
