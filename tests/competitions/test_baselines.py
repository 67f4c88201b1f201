"""Fixed opponents: on the ladder, in the final and in the grade sheet."""

from collections import Counter

import pytest

from games.models import Job
from tests.competitions.classes import BROKEN, DASHBOARD, FORM, PLAYS, QUITS, Class
from tests.dashboard.browsing import press, signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import deliver, work
from tests.tournaments.cups import control, verified
from tournaments.formats import EVALUATIONS
from tournaments.formats.schedule import Plan
from tournaments.models import Tournament
from tournaments.services.competitions import finishing
from tournaments.standings.pairs import WinDrawLoss

SECRET = PLAYS + "# the-reference-solution\n"


def upload_reference(course, code=SECRET):
    course.organiser.post("players/", name="reference", uploads=True)
    ok(course.organiser.upload("reference", code, game="lama"), 201)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
def test_every_finalist_gets_a_score_and_a_verdict_against_each(course, student, seats):
    upload_reference(course)
    course.edit(seats=seats, baselines=["careful", "reference"], baseline_matches=60)
    ada = student("ada", PLAYS)
    student("bob", QUITS), student("cy", QUITS), student("dee")
    work()

    lines = course.lines()
    assert [lines[name]["rank"] for name in ("careful", "reference")] == [None, None]
    assert sorted(filter(None, (line["rank"] for line in lines.values())))[0] == 1
    practice = course.review(ada)["baselines"]
    assert [(row["player"], row["final"]) for row in practice] == [
        ("careful", False),
        ("reference", False),
    ]
    assert all(row["matches"] >= 60 for row in practice)

    course.close()
    work()

    rows = course.results()
    assert sorted(course.final()["entrants"]) == ["ada", "bob", "cy"]
    assert (rows["dee"]["rank"], rows["dee"]["vs_careful"]) == ("", "")
    for evaluation in course.evaluations():
        _header, *records = verified(course.organiser, evaluation)
        baseline, own = evaluation["entrants"][0], [r for r in records if "bob" in r["players"]]
        assert Counter(own[0]["players"]) == {"bob": 1, baseline: seats - 1}
        scores = [share_beaten(record, "bob") for record in own]
        low, score, high = (float(rows["bob"][f"vs_{baseline}{x}"]) for x in ("_low", "", "_high"))
        assert (len(own), score) == (60, pytest.approx(sum(scores) / 60))
        assert low <= score <= high
        assert rows["bob"][f"vs_{baseline}_verdict"] == ("worse" if high < 0.5 else "undecided")
    assert [row["final"] for row in course.review(ada)["baselines"]] == [True, True]
    assert [each["id"] for each in ok(ada.get("tournaments/"))["results"]] == [
        course.now()["final"]
    ]
    assert "Against careful" in read(signed_in("organiser"), f"{DASHBOARD}{course.id}/change/").text


def share_beaten(record, player):
    places = record["result"]["places"]
    own = places.pop(record["players"].index(player))
    return sum((own < place) + (own == place) / 2 for place in places) / len(places)


def test_members_cannot_read_a_reference_bot(course, student):
    page = send(
        signed_in("organiser"), f"/competitions/{course.id}/baseline/", player="ref", code=SECRET
    )
    assert "No version has passed its check" in page.text
    ada = student("ada")
    work()

    assert course.now()["baselines"] == ["ref"]
    assert course.log()[1]["detail"] == "Baselines: none → ref."
    refused(ada.get("players/ref/versions/1/source/"), 403, "forbidden")
    assert ok(ada.get("players/ref/versions/1/"))["report"] is None


def test_an_assistants_reference_bot_is_the_organisers_and_the_final_waits_for_it(
    course, student, account
):
    assistant, path = account("assistant"), course.path("baselines/")
    ok(course.organiser.post(course.path("staff/"), username="assistant"), 201)
    course.edit(baseline_matches=2)
    upload_reference(course)
    refused(assistant.send_file(path, QUITS, player="reference"), 403, "forbidden")
    student("ada", PLAYS)
    work()

    assert ok(assistant.send_file(path, SECRET, player="ref"), 201)["file_name"] == "bot.py"
    assert (course.log()[-1]["action"], course.log()[-1]["actor"]) == ("upload", "assistant")
    assert course.close()["final"] is None
    assert assistant.delete("accounts/assistant/").status_code == 204
    work()

    assert course.results()["ada"]["vs_ref_verdict"] == "undecided"
    for name in ("ada", "ref"):
        entry = f"tournaments/{course.now()['evaluations'][0]}/entries/{name}/"
        refused(course.organiser.delete(entry), 409, "wrong_status")


def test_what_cannot_be_a_baseline_is_named(course, student, owner):
    course.organiser.new_player("remote")
    owner.new_player("theirs", bot="random", invitable=True)
    upload_reference(course, BROKEN)
    work()
    for name, cause in [
        ("nobody", "no player named"),
        ("remote", "must run on the server"),
        ("theirs", "somebody else's"),
        ("reference", "no version that plays LAMA"),
    ]:
        problem = refused(course.organiser.patch(course.path(), baselines=[name]), 400, "invalid")
        assert cause in problem["errors"]["baselines"][0]


@pytest.mark.slow
def test_the_ladder_follows_a_new_reference_and_the_final_keeps_its_own(course, student):
    upload_reference(course, QUITS)
    course.edit(baselines=["reference"], baseline_matches=4)
    student("ada", PLAYS)
    work()
    upload_reference(course)
    work()
    assert (course.lines()["reference"]["version"], course.lines()["reference"]["matches"] > 0) == (
        2,
        True,
    )
    course.close()
    upload_reference(course, QUITS)
    work()
    course.extend("ada")
    ok(course.organiser.patch(course.path("members/ada/"), closes_at=None))
    work()
    assert [each["versions"]["reference"] for each in course.evaluations()] == [2]


@pytest.fixture
def begun(uploads, organiser, account, short_ladder):
    """A final with a time limit and a baseline, which would both take very long."""
    limits = {"final_rotations": 5000, "final_minutes": 1, "baseline_matches": 1000}
    course = Class(organiser, baselines=["random"], **limits)
    for name in ("ada", "bob"):
        course.join(account(name), name, QUITS)
    course.close()
    while not (course.now()["final"] and course.evaluations()[0]["progress"]["finished"] > 8):
        deliver(Job.objects.earliest("due_at"))
    return course


@pytest.mark.slow
@pytest.mark.parametrize("by_hand", [False, True])
def test_the_time_limit_and_an_early_end_also_stop_the_baselines(begun, by_hand):
    if by_hand:
        begun.finish()
    else:
        Tournament.objects.update(seconds_played=59)
        finishing.sweep()
    work()

    assert begun.now()["status"] == "finished"
    (evaluation,) = begun.evaluations()
    assert evaluation["rotations"] < 500
    verified(begun.organiser, evaluation)
    assert all(row["vs_random"] for row in begun.results().values())


@pytest.mark.slow
def test_the_competition_waits_for_its_baselines_and_is_cancelled_with_them(begun):
    control(begun.organiser, begun.evaluations()[0], "pause")
    Tournament.objects.update(seconds_played=59)
    finishing.sweep()
    work()
    assert (begun.final()["status"], begun.now()["status"]) == ("finished", "final")
    assert begun.results()["ada"]["final_status"] == "paused"

    ok(begun.organiser.post(begun.path("cancel/")))
    assert begun.evaluations()[0]["status"] == "cancelled"


@pytest.mark.slow
def test_cancelling_the_final_cancels_its_baselines(begun):
    control(begun.organiser, begun.final(), "cancel")
    work()
    assert (begun.now()["status"], begun.evaluations()[0]["status"]) == ("cancelled", "cancelled")


@pytest.mark.usefixtures("uploads")
def test_the_form_sets_them_and_its_forecast_allows_for_them(organiser):
    client, timed = signed_in("organiser"), FORM | {"match_seconds": 5, "final_minutes": 60}
    press(client, f"{DASHBOARD}add/", **FORM, baselines=["greedy", "careful"], team_size=2)
    (made,) = ok(organiser.get("competitions/"))["results"]
    assert (made["baselines"], made["team_size"]) == (["careful", "greedy"], 2)

    def matches_each(**more):
        forecast = client.post(f"{DASHBOARD}size/", timed | more).text
        return int(forecast.split("each plays about ")[1].split()[0])

    assert matches_each(baselines=["greedy"]) == pytest.approx(matches_each() / 2, abs=2)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("entrants", [2, 3, 6])
def test_a_late_entry_meets_every_finalist_equally_often(entrants, seats):
    format = EVALUATIONS["late_entry"](Plan(entrants=entrants, seats=seats, rotations=3))
    rotations = list(format.schedule(format.draw()))
    seated = Counter(entrant for rotation in rotations for entrant in rotation.entrants)
    assert seated == {0: len(rotations)} | dict.fromkeys(range(1, entrants), 3 * (seats - 1))
    assert format.total_matches() == len(rotations) * seats


@pytest.mark.parametrize(
    ("meetings", "verdict"),
    [
        ((0, 0, 0), "undecided"),
        ((3, 0, 0), "undecided"),
        ((58, 0, 42), "undecided"),
        ((61, 0, 39), "better"),
        ((30, 18, 52), "worse"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side(meetings, verdict):
    assert WinDrawLoss(*meetings).as_score(2).verdict == verdict
