"""The ladder plays what it needs, counts each match once, and then rests."""

from collections import Counter

import pytest
from django.core.management import call_command
from django.db.models import Q

from games.models import Job, Match
from tests.competitions.classes import BROKEN, PLAYS, QUITS, Class
from tests.dashboard.browsing import signed_in
from tests.support.api import ok
from tests.support.bots import write_zip
from tests.support.work import deliver, work
from tournaments.models import Entry, PairResult, Rotation, Scoreboard, Stage
from tournaments.services.competitions import member_report, ratings
from tournaments.services.queueing import PLAY_BATCH

pytestmark = pytest.mark.slow


def work_but_play_nothing():
    while job := Job.objects.exclude(task=PLAY_BATCH).first():
        deliver(job)


def test_it_rates_everyone_and_then_asks_for_no_work(course, student, anyone):
    work()
    assert not Match.objects.exists()

    ada, _ = student("ada", PLAYS), student("bob", QUITS)
    work()

    lines = course.lines()
    assert set(lines) == {"ada", "bob", "careful", "greedy", "learned", "random"}
    assert [lines["greedy"][key] for key in ("low", "rating", "high")] == [1000] * 3
    assert lines["bob"]["low"] < lines["bob"]["rating"] < lines["ada"]["rating"]
    played = Counter(name for m in Match.objects.with_players() for name in set(m.player_names))
    assert {name: line["matches"] for name, line in lines.items()} == played
    against = course.review(ada)["opponents"]
    assert sum(each["ahead"] + each["level"] + each["behind"] for each in against) == played["ada"]

    assert anyone.matches() == []
    (match, *_) = anyone.matches(competition=course.id, player="ada")
    assert (match["competition"], match["tournament"]) == (course.id, None)
    assert 1 in anyone.record(match)["versions"]


def test_a_new_version_is_played_first_and_compared_with_the_last(course, student):
    ada = student("ada", QUITS)
    work()
    for code in (QUITS + "# never played", PLAYS):
        ok(ada.upload("ada", code), 201)
        work_but_play_nothing()

    assert (course.lines()["ada"]["version"], course.lines()["ada"]["rating"]) == (3, None)
    entrants = list(Entry.objects.order_by("pk").values_list("player__name", "version"))
    waiting = Rotation.objects.filter(stage=Stage.WAITING)
    assert {entrants[row.entrants[0]] for row in waiting} == {("ada", 3)}
    work()
    own = course.review(ada)
    second, _, first = own["versions"]
    assert own["comparison"]["gain"] == pytest.approx(second["rating"] - first["rating"])


@pytest.mark.parametrize("inside", [None, "main.py", "second try/bot.py"])
def test_the_same_code_again_buys_no_luck(course, student, inside, tmp_path):
    ada = student("ada", PLAYS)
    work()
    before, matches = course.lines()["ada"], Match.objects.count()

    zipped = inside and (write_zip(tmp_path / "a.zip", {inside: PLAYS}).read_bytes(), "a.zip")
    ok(ada.upload("ada", *zipped or [PLAYS]), 201)
    work()

    assert (course.lines()["ada"], Match.objects.count()) == (before | {"version": 2}, matches)
    assert course.review(ada)["comparison"]["verdict"] == "same_code"


def test_a_failed_version_changes_nothing_and_going_back_does(course, student, monkeypatch):
    monkeypatch.setattr(member_report, "NEWEST_MATCHES", 30)
    ada = student("ada", PLAYS)
    work()
    first = course.lines()["ada"]
    ok(ada.upload("ada", BROKEN), 201)
    work()
    assert course.lines()["ada"] == first

    ok(ada.upload("ada", QUITS), 201)
    work()
    ok(ada.patch("players/ada/", version=1))
    work()
    assert course.lines()["ada"]["version"] == 1
    assert course.lines()["ada"]["matches"] == first["matches"]
    page = signed_in("ada").get(f"/competitions/{course.id}/").context
    losses = page["report"].losses
    assert {match.versions[match.player_names.index("ada")] for match in losses} == {1}
    assert len(page["ladder"].chart.trends[0].points) == 3


def test_a_removed_members_results_leave_the_ratings(course, student):
    student("ada", PLAYS), student("bob", QUITS)
    work()
    course.organiser.delete(course.path("members/bob/"))
    work()
    lines = course.lines()
    bob = list(Entry.objects.order_by("pk").values_list("player__name", flat=True)).index("bob")

    assert PairResult.objects.filter(Q(first=bob) | Q(second=bob)).update(ahead=10_000)
    ratings.refit(course.id)

    assert ("bob" in lines, course.lines()) == (False, lines)


def test_ratings_are_rebuilt_from_the_rotations(course, student):
    student("ada", PLAYS)
    work()
    lines = course.lines()
    PairResult.objects.update(ahead=1)
    Scoreboard.objects.update(state={})

    call_command("rebuild_ratings")

    assert course.lines() == lines


def test_a_batch_that_is_delivered_twice_counts_once(course, student):
    student("ada", PLAYS)
    work_but_play_nothing()
    job = Job.objects.first()
    deliver(job)
    Job.objects.create(task=job.task, target=job.target, queue=job.queue, due_at=job.due_at)
    work()
    assert course.now()["ladder_matches"] == Match.objects.count()


def test_a_table_larger_than_the_field_is_filled_by_the_anchor(
    uploads, short_ladder, organiser, owner
):
    course = Class(organiser, seats=6)
    course.join(owner, "ada", PLAYS)
    work()
    assert course.lines()["ada"]["matches"] >= 40

    course.close()
    work()
    assert (course.final()["status"], course.final()["seats"]) == ("finished", 5)


def test_the_check_is_played_as_the_competition_is(uploads, short_ladder, organiser, owner):
    course = Class(organiser, seats=3, bot_seconds=0.2)
    course.join(owner, "ada", QUITS.replace("return", "while True: pass\n    return"))
    work()
    assert course.review(owner)["versions"][0]["status"] == "failed"
    assert "0.2 s" in ok(owner.get("players/ada/versions/1/"))["report"]
