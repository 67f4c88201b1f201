"""A final that ends early, at its time limit or when told to, and how its result is shown."""

import re
from collections import Counter
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Job, Match, WorkerTime
from tests.competitions.classes import PLAYS, QUITS, Class
from tests.competitions.test_pages import DASHBOARD, FORM
from tests.dashboard.browsing import press, signed_in
from tests.pages.reading import read
from tests.support.api import ok, refused
from tests.support.work import deliver, work
from tests.tournaments.cups import control, remove, verified
from tournaments.formats import final as planning
from tournaments.models import Competition, Stage, Tournament
from tournaments.services.competitions import finishing
from tournaments.services.queueing import ADVANCE_COMPETITION, PLAY_BATCH

pytestmark = pytest.mark.slow
NAMES = ["ada", "bob", "cy", "dee"]


@pytest.fixture
def start(uploads, organiser, account, short_ladder):
    """Starts a final of four bots that has played nothing yet."""

    def start(**fields):
        course = Class(organiser, **{"final_rotations": 4} | fields)
        for name in NAMES:
            course.join(account(name), name, PLAYS if name == "ada" else QUITS)
        course.close()
        while not course.now()["final"]:
            deliver(Job.objects.earliest("pk"))
        return course

    return start


def play(rotations, skip=0):
    """Play this many of the final's rotations or more, after leaving out the first batches."""
    final = Tournament.objects.get()
    while final.rotation_set.exclude(stage=Stage.WAITING).count() < rotations:
        step = Job.objects.exclude(task=PLAY_BATCH).first()
        deliver(step or Job.objects.filter(task=PLAY_BATCH).order_by("pk")[skip])


def matches_each(course):
    """From the standings, the stored matches and the export, which must all agree."""
    final = course.final()
    _header, *records = verified(course.organiser, final)
    in_export = Counter(name for record in records for name in record["players"])
    rows = course.organiser.standings(final)
    assert {row["player"]: row["matches"] for row in rows} == in_export
    assert Match.objects.filter(tournament_id=final["id"]).count() == len(records)
    [count] = set(in_export.values())
    return count


def tick(seconds):
    """One sweep, this long after the last, with the workers at work in between."""
    Tournament.objects.update(timed_at=timezone.now() - timedelta(seconds=seconds))
    WorkerTime.objects.update(at=timezone.now())
    finishing.sweep()
    return Tournament.objects.get().seconds_played


def test_with_time_to_spare_it_plays_what_a_final_without_a_limit_would(start):
    course = start(final_minutes=60, match_seconds=3)
    work()
    assert (course.now()["status"], matches_each(course)) == ("finished", 24)
    (match, *_) = course.organiser.matches(tournament=course.final()["id"])
    assert (match["move_seconds"], match["match_seconds"]) == (1, 3)
    page = read(Client(), f"/tournaments/{course.final()['id']}/")
    assert "Clock 1 s a move and 3 s a match" in page.text


def test_at_its_limit_only_the_complete_rounds_count(start):
    course = start(final_minutes=0.2)
    play(5)
    play(8, skip=1)  # The third round lacks a table, so the fourth does not count either.
    tick(3), tick(3)
    assert course.now()["status"] == "final"
    tick(3)

    assert (course.now()["status"], matches_each(course)) == ("finished", 4)
    assert (course.log()[-1]["action"], course.log()[-1]["actor"]) == ("finish", None)
    work()
    assert matches_each(course) == 4


def test_the_first_round_is_always_played(start):
    course = start(final_minutes=0.1)
    tick(3), tick(3)
    assert course.now()["status"] == "final"
    work()
    assert (course.now()["status"], matches_each(course)) == ("finished", 2)


def test_time_counts_only_while_the_final_can_be_played(start):
    course = start(final_minutes=60)
    play(1)
    assert tick(2) == pytest.approx(2, abs=1)
    used = tick(3600)  # The server was down.
    assert used == pytest.approx(6, abs=1)

    WorkerTime.objects.update(at=timezone.now() - timedelta(minutes=1))  # Only the workers are.
    finishing.sweep()
    Job.objects.filter(task=PLAY_BATCH).update(error="It needs node.")
    tick(2)
    Job.objects.update(error="")
    control(course.organiser, course.final(), "pause")
    assert tick(2) == used


@pytest.mark.parametrize(
    ("fields", "rotations", "each"),
    [
        ({"final_minutes": 60}, 7, 6),
        ({"final_minutes": 60, "seats": 3}, 9, 18),
        ({}, 14, 12),
        ({}, 0, 6),
    ],
    ids=["limit", "three seats", "round robin", "at once"],
)
def test_the_organiser_can_end_it(start, fields, rotations, each):
    course = start(**fields)
    play(rotations)
    assert course.finish()["status"] == ("finished" if rotations else "final")
    work()
    assert (course.now()["status"], matches_each(course)) == ("finished", each)
    assert (course.log()[-1]["action"], course.log()[-1]["actor"]) == ("finish", "organiser")
    refused(course.organiser.post(course.path("finish/")), 409, "wrong_status")


@pytest.mark.parametrize(("rotations", "rounds"), [(0, 1), (5, 2), (6, 3)])
def test_a_swiss_final_can_be_ended_too(start, monkeypatch, rotations, rounds):
    monkeypatch.setattr(planning, "MOST_MATCHES", 16)
    course = start()
    assert (course.final()["format"], course.final()["rounds"]) == ("swiss", 4)
    play(rotations)
    course.finish()
    work()
    assert (course.final()["rounds"], matches_each(course)) == (rounds, 2 * rounds)


def test_it_verifies_with_a_pause_and_a_disqualification(start):
    course = start(final_minutes=60)
    play(5)
    remove(course.organiser, course.final(), "dee")
    play(9)
    control(course.organiser, course.final(), "pause")
    assert course.finish()["status"] == "finished"
    header, *records = verified(course.organiser, course.final())
    assert (len(header["standings"]), len(records)) == (3, 16)


def test_only_its_organiser_ends_a_final_that_has_started(course, student):
    refused(student("ada").post(course.path("finish/")), 403, "forbidden")
    refused(course.organiser.post(course.path("finish/")), 409, "wrong_status")


def test_the_pages_and_the_sheet_say_whether_the_ranks_are_the_result(start):
    course = start(final_minutes=60)
    page, dashboard = f"/competitions/{course.id}/", f"{DASHBOARD}{course.id}/change/"
    teacher, ada = signed_in("organiser"), signed_in("ada")
    play(12)
    assert course.results()["ada"]["final_status"] == "running"
    assert "can still change" in read(ada, page).text
    assert "so they are not a result" in read(teacher, dashboard).text
    cancel = f"/admin/tournaments/tournament/{course.final()['id']}/cancel/"
    assert "also cancels the competition AI 101" in read(teacher, cancel).text

    assert press(teacher, f"{DASHBOARD}{course.id}/finish/") == "success: The final has ended."

    row = course.results()["ada"]
    assert row["final_status"] == "finished"
    assert f"Your result: rank {row['rank']} of 4" in read(ada, page).text
    assert read(ada, page).text.count("v1 You") == 1
    in_the_table = rf"{row['rank']} ada ada v1 Working\D+{float(row['score']):.1%}"
    assert re.search(in_the_table, read(teacher, dashboard).text)
    assert f"Rank {row['rank']} in the final," in read(Client(), "/players/ada/").text.replace(
        " ,", ","
    )


def test_a_cancelled_final_is_not_shown_as_a_result(start):
    course = start()
    play(6)
    ok(course.organiser.post(course.path("cancel/")))
    assert course.results()["ada"]["final_status"] == "cancelled"
    text = read(signed_in("ada"), f"/competitions/{course.id}/").text
    assert ("are not a result" in text, "Your result" in text) == (True, False)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        # One worker has 28,800 s for rounds of 60 seats, at 5 s and 20 ms for each of 48 moves.
        ({}, "each plays about 160 on this server, which has 1 worker."),
        ({}, "accurate to ±7.7 percentage points"),
        ({"final_minutes": 1}, "The first round is always played, and could take 6 min."),
        ({"final_minutes": "", "match_seconds": ""}, "they take about 33 days"),
    ],
)
def test_the_form_shows_what_a_bank_and_a_limit_come_to(organiser, fields, words):
    client, suggested = signed_in("organiser"), {"match_seconds": 5, "final_minutes": 480}
    assert {"5", "480"} <= set(read(client, f"{DASHBOARD}add/").values_of("value"))
    assert words in client.post(f"{DASHBOARD}size/", FORM | suggested | fields).text


def test_the_forecast_includes_bots_that_have_finished_no_match(course, student):
    student("ada", PLAYS), student("bob", QUITS)
    while job := Job.objects.exclude(task__in=[PLAY_BATCH, ADVANCE_COMPETITION]).first():
        deliver(job)
    text = read(signed_in("organiser"), f"{DASHBOARD}{Competition.objects.get().pk}/change/").text
    assert "assumes the worst for 2 bots that have finished no match yet" in text
