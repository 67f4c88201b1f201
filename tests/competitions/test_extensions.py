"""A later deadline for one team, and how its late entry is scored."""

import pytest
from django.utils import timezone

from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.dashboard.browsing import signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import work
from tests.tournaments.cups import remove, verified
from tournaments.models import Team

OWN_COLUMNS = ("plays_like", "agreement", "same_code_as")


def end_extensions():
    Team.objects.exclude(closes_at=None).update(closes_at=timezone.now())
    work()


def results_of_others(course, name):
    rows = course.results()
    del rows[name]
    return {who: row | dict.fromkeys(OWN_COLUMNS) for who, row in rows.items()}


@pytest.mark.slow
def test_a_late_entry_plays_the_finalists_and_changes_nobodys_result(course, student):
    course.edit(baselines=["random"], baseline_matches=20, final_rotations=6)
    student("ada", PLAYS), student("bob", QUITS), student("cy", QUITS + "# another")
    dee = student("dee")
    course.close()
    work()
    before = results_of_others(course, "dee")
    refused(dee.upload("dee", PLAYS, competition=course.id), 409, "wrong_status")

    course.extend("dee")
    assert (
        "You have an extension"
        in send(signed_in("dee"), f"/competitions/{course.id}/hand-in/", code=PLAYS).text
    )
    work()
    row = course.results()["dee"]
    assert (row["late"], row["score"], row["final_status"]) == ("True", "", "not started")
    refused(course.organiser.delete(course.path()), 409, "wrong_status")
    end_extensions()

    rows = course.results()
    assert results_of_others(course, "dee") == before
    assert (rows["dee"]["late"], rows["dee"]["rank"], rows["ada"]["late"]) == ("True", "", "False")
    assert (rows["dee"]["matches"], rows["dee"]["final_status"]) == ("24", "finished")
    # It has ada's code. Its plain score includes even matches against ada, which hers does not.
    raw, score = float(rows["dee"]["raw_score"]), float(rows["dee"]["score"])
    assert score == pytest.approx(min(1, max(0, (3 * raw - 0.5) / 2)))
    assert rows["dee"]["vs_random"]
    _baseline, late, late_baseline = course.evaluations()
    assert sorted(late["entrants"]) == ["ada", "bob", "cy", "dee"]
    for evaluation in (late, late_baseline):
        verified(course.organiser, evaluation)
    assert (
        "Your late entry, version 1" in read(signed_in("dee"), f"/competitions/{course.id}/").text
    )
    refused(dee.upload("dee", QUITS, competition=course.id), 409, "wrong_status")

    remove(course.organiser, course.final(), "bob")
    assert course.results()["dee"]["matches"] == "16"
    remove(course.organiser, late, "dee")
    assert (course.results()["dee"]["status"], course.results()["dee"]["score"]) == (
        "disqualified",
        "",
    )


@pytest.mark.slow
def test_the_final_starts_on_time_with_the_version_that_was_in_time(course, student):
    ada, bob = student("ada", QUITS), student("bob", QUITS)
    cy = student("cy", QUITS)
    for name in ("ada", "bob"):
        course.extend(name)
    course.close()
    ok(ada.upload("ada", PLAYS), 201)
    ok(bob.upload("bob", BROKEN), 201)
    assert ok(cy.upload("cy", PLAYS), 201)["counts_in"] == []
    work()
    assert course.final()["versions"] == {"ada": 1, "bob": 1, "cy": 1}
    assert (course.now()["status"], course.lines()["ada"]["version"]) == ("finished", 1)

    course.extend("ada", None)
    course.extend("bob", None)
    work()

    (late,) = course.evaluations()
    assert late["versions"] == {"ada": 2, "bob": 1, "cy": 1}
    rows = course.results()
    assert [(rows[n]["late"], rows[n]["version"]) for n in ("ada", "bob")] == [
        ("True", "2"),
        ("False", "1"),
    ]
    assert rows["ada"]["score"] == rows["ada"]["raw_score"] != ""
    assert course.sources()["ada/bot.py"] == PLAYS


def test_an_extension_is_for_the_whole_team_and_only_staff_give_it(course, student, account):
    course.edit(team_size=2, closes_at="2098-01-01T00:00Z")
    ada, path = student("ada"), course.path("members/ada/")
    bob = course.team_up(account("bob"), ada)
    refused(ada.patch(path, closes_at="2099-01-01"), 403, "forbidden")
    for closes_at, cause in [("2001-01-01", "has passed"), ("2097-01-01", "after the competition")]:
        assert cause in course.organiser.patch(path, closes_at=closes_at).json()["detail"]

    course.extend("ada")
    assert course.log()[-1]["detail"] == "Extension: none → 1 Jan 2099, 00:00 UTC."
    course.close()
    assert (course.review(bob)["closes_at"], course.review(bob)["is_open"]) == (
        "2099-01-01T00:00:00Z",
        True,
    )
    ok(bob.upload("ada", PLAYS), 201)


@pytest.mark.slow
def test_going_back_during_an_extension_is_a_late_entry_and_moves_nobody(course, student):
    ada = student("ada", QUITS)
    ok(ada.upload("ada", PLAYS), 201)
    student("bob", QUITS + "# bob")
    course.extend("ada")
    work()
    course.close()
    work()
    before = results_of_others(course, "ada")

    ok(ada.patch("players/ada/", version=1))
    assert (course.results()["ada"]["late"], course.lines()["ada"]["version"]) == ("True", 2)
    end_extensions()

    assert results_of_others(course, "ada") == before
    assert course.evaluations()[0]["versions"]["ada"] == 1


def test_an_upload_for_the_next_milestone_is_not_a_late_entry(course, student):
    ada = student("ada", QUITS)
    course.extend("ada")
    course.close()
    second = course.copy(members=True)

    assert ok(ada.upload("ada", PLAYS), 201)["counts_in"] == [second.id]
    assert ok(ada.upload("ada", PLAYS, competition=course.id), 201)["counts_in"] == [course.id]
