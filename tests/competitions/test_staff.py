"""Staff, members' names and ids, password links, and finding who needs help."""

import re

import pytest
from django.test import Client

from tests.competitions.classes import BROKEN, DASHBOARD, PLAYS, QUITS, Class
from tests.dashboard.browsing import add_fault, press, signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import work
from tests.tournaments.cups import remove
from tournaments.models import Competition, Member

PASSWORD = {"password": "a new passphrase", "again": "a new passphrase"}
CRASHES_AT_A_TABLE = """def choose(view, legal_moves, rng):
    MOVES.append(1)
    return "quit" if len(MOVES) < 9 else {}["it-choked"]
MOVES = []
"""


@pytest.fixture
def assistant(course, account):
    assistant = account("assistant")
    ok(course.organiser.post(course.path("staff/"), username="Assistant"), 201)
    return assistant


@pytest.fixture
def newcomer(course, anyone):
    def newcomer(name, **fields):
        fields |= {"username": name, "password": "long enough", "join_code": course.code}
        return anyone.using(ok(anyone.post("accounts/", **fields), 201)["key"])

    return newcomer


def page_of(name):
    return f"/admin/tournaments/member/{Member.objects.filter(account__username=name)[0].pk}/"


def test_staff_read_what_was_entered_until_they_are_removed(course, student, assistant):
    ada = student("ada", PLAYS)
    ok(ada.upload("ada", BROKEN), 201)
    ok(ada.upload("ada", "# private", game="idiot"), 201)
    work()
    add_fault("ada", "On the ladder.")
    ada.new_match("ada", "greedy")
    work()
    add_fault("ada", "In a match of her own.")

    def seen_by(caller):
        versions = ok(caller.get("players/ada/versions/"))["results"]
        faults = caller.get("players/ada/faults/").json().get("results", [])
        return [v["number"] for v in versions if v["report"]], [f["reason"] for f in faults]

    assert seen_by(assistant) == seen_by(course.organiser) == ([2, 1], ["On the ladder."])
    assert "(now assistant)" in read(signed_in("ada"), f"/competitions/{course.id}/hand-in/").text
    refused(
        course.organiser.post(course.path("staff/"), username="assistant"), 409, "already_member"
    )
    refused(course.organiser.post(course.path("staff/"), username="nobody"), 400, "invalid")

    assert course.organiser.delete(course.path("staff/assistant/")).status_code == 204
    assert seen_by(assistant) == ([], [])
    assert signed_in("assistant").get("/admin/").status_code == 302
    changes = [(e["action"], e["member"]) for e in course.log() if "staff" in e["action"]]
    assert changes == [("add_staff", "assistant"), ("remove_staff", "assistant")]


def test_ids_are_required_if_asked_for_and_duplicates_are_marked(course, owner, newcomer, admin):
    course.edit(ask_student_id=True)
    problem = refused(owner.post(course.path("members/"), join_code=course.code), 400, "invalid")
    assert problem["errors"].keys() == {"real_name", "student_id"}
    assert "Your student id" in read(Client(), f"/join/{course.code}/").text
    for name, student_id in [("ada", "Ada@Uni.se"), ("bob", " ada@uni.se"), ("cy", "007")]:
        newcomer(name, real_name=name, student_id=student_id)

    assert [row["duplicate_id"] for row in course.members().values()] == [True, True, False]
    assert course.results()["cy"]["student_id"] == "007"
    assert (
        "also has: ada, bob."
        in read(signed_in("organiser"), f"{DASHBOARD}{course.id}/change/").text
    )
    assert ok(admin.get(course.path("members/")))["results"][0]["student_id"] is None
    refused(course.organiser.patch(course.path("members/cy/"), student_id=""), 400, "invalid")


def test_after_the_deadline_only_staff_change_a_name_and_it_is_logged(course, student, admin):
    ada, path = student("ada", real_name="Ada"), course.path("members/ada/")
    ok(ada.patch(path, real_name="Ada L."))
    course.extend("ada")
    course.close()
    refused(ada.patch(path, real_name="Bob"), 409, "wrong_status")
    page = send(signed_in("ada"), f"/competitions/{course.id}/name/", real_name="Bob")
    assert "After the deadline, only the organiser" in page.text
    press(
        signed_in("organiser"),
        f"{page_of('ada')}edit/",
        real_name="Ada K.",
        closes_at="2099-01-01T00:00",
    )

    def renames(caller):
        log = ok(caller.get(course.path("log/")))["results"]
        return [(e["actor"], e["member"], e["detail"]) for e in log if e["action"] == "rename"]

    assert renames(course.organiser) == [
        ("ada", "ada", "Name: Ada → Ada L.."),
        ("organiser", "ada", "Name: Ada L. → Ada K.."),
    ]
    assert [detail for *_, detail in renames(admin)] == ["", ""]
    for name, is_shown in (("organiser", True), ("admin", False)):
        for page in ("/admin/tournaments/auditentry/", f"{DASHBOARD}{course.id}/change/"):
            assert ("Ada K." in read(signed_in(name), page).text) == is_shown


def test_a_password_link_works_once(course, newcomer, assistant):
    newcomer("ada")
    link = ok(assistant.post(course.path("members/ada/password-link/")), 201)["url"]
    assert "Your new password is set" in send(Client(), link, **PASSWORD).text
    assert Client().get(link).status_code == 404
    assert (course.log()[-1]["action"], course.log()[-1]["actor"]) == ("reset_link", "assistant")
    assert "/reset/" in send(signed_in("organiser"), f"{page_of('ada')}password-link/").text


def test_a_bot_that_was_given_up_for_a_team_does_not_prevent_a_link(course, newcomer, student):
    course.edit(team_size=2)
    (bob := newcomer("bob")).new_player("bob", uploads=True)
    ok(bob.upload("bob", PLAYS, competition=course.id), 201)
    ok(bob.post(course.path("team/"), team_code=course.review(student("ada", QUITS))["team_code"]))
    ok(course.organiser.post(course.path("members/bob/password-link/")), 201)


def test_there_is_no_link_for_an_account_with_a_life_of_its_own(course, newcomer, student, account):
    other = Class(account("colleague", organiser=True))
    student("older")
    ok(newcomer("elsewhere").post(other.path("members/"), join_code=other.code), 201)
    newcomer("hobbyist").new_player("own")
    newcomer("helper")
    ok(other.organiser.post(other.path("staff/"), username="helper"), 201)
    (ada := newcomer("invited")).new_player("invited", uploads=True)
    ok(ada.upload("invited", PLAYS, competition=course.id), 201)
    work()
    ok(ada.patch("players/invited/", invitable=True))

    def status(name):
        return course.organiser.post(course.path(f"members/{name}/password-link/")).status_code

    assert status("invited") == 201
    other.organiser.new_tournament("invited", "greedy", start=False)
    assert {status(n) for n in ("older", "elsewhere", "hobbyist", "helper", "invited")} == {403}


@pytest.mark.slow
def test_the_members_table_tells_who_needs_help(course, student):
    student("ada", PLAYS, real_name="Lovelace"), student("bob"), student("cy", CRASHES_AT_A_TABLE)
    ok(student("dee", QUITS).upload("dee", BROKEN), 201)
    work()
    student("eve", PLAYS)
    teacher, page = signed_in("organiser"), f"{DASHBOARD}{course.id}/change/"

    members = course.members()
    assert [m["state"] for m in members.values()] == [
        *("working", "nothing", "crashing", "failed", "checking")
    ]
    text = read(teacher, page).text
    for state in (
        "Nothing handed in",
        "Being checked",
        "Latest version failed",
        "Crashing in play",
    ):
        assert f"{state}: 1" in text
    faulty = {fault["match"] for fault in faults_of(course.organiser, "cy")}
    assert members["cy"]["faulty_matches"] == len(faulty)
    assert f"It failed in {len(faulty)} of {course.lines()['cy']['matches']} ladder" in text
    assert "Lovelace" not in read(teacher, f"{page}?state=crashing").text
    assert "it-choked" in read(teacher, f"{page_of('cy')}change/").text
    assert "ZeroDivisionError" in read(teacher, f"{page_of('dee')}change/").text
    overview = read(teacher, "/admin/").text
    assert ("has not had to move" in overview, "for cy" in overview) == (False, True)

    course.close()
    work()
    remove(course.organiser, course.final(), "dee")
    assert "dee v1 Latest version failed Disqualified" in read(teacher, page).text
    assert "Final: Disqualify dee by organiser" in read(teacher, page).text
    assert re.search(rf"{course.results()['ada']['rank']} ada Lovelace", read(teacher, page).text)


def faults_of(caller, player):
    page = {"next": f"players/{player}/faults/?limit=500", "results": []}
    while page["next"]:
        page = ok(caller.get(page["next"].removeprefix("http://testserver")))
        yield from page["results"]


@pytest.mark.slow
def test_matches_faults_and_the_log_are_found_by_student(course, student, account, admin):
    course.edit(team_size=2)
    course.team_up(account("bob"), student("ada", PLAYS), real_name="Noether", student_id="s42")
    student("cy", QUITS)
    work()
    add_fault("ada", "On the ladder."), add_fault("cy", "Not theirs.")
    course.close()
    work()
    add_fault("ada", "In the final.")

    def found(model, word, by="organiser"):
        query = {"q": word, "competition": course.id}
        return list(signed_in(by).get(f"/admin/{model}/", query).context["cl"].queryset)

    for word in ("bob", "noeth", "s42"):
        matches = found("games/match", word)
        assert {str(each.tournament_id) for each in matches} == {course.id, course.now()["final"]}
        assert all("ada" in each.player_names for each in matches)
        assert [f.reason for f in found("games/botfault", word)] == [
            "In the final.",
            "On the ladder.",
        ]
        assert {e.action for e in found("tournaments/auditentry", word)} >= {"join", "join_team"}
    assert found("games/match", "Noether", by="admin") == []
    assert "There are no matches" not in read(signed_in("organiser"), "/admin/games/match/").text


def test_the_log_has_one_time_zone_and_does_not_credit_the_deadline_to_anyone(course, student):
    student("ada", PLAYS)
    course.edit(closes_at="2099-05-31T23:59+02:00")
    html = read(signed_in("organiser"), f"{DASHBOARD}{course.id}/change/").html
    assert 'none → <local-time datetime="2099-05-31T21:59:00+00:00">' in html
    Competition.objects.update(closes_at="2020-01-01T00:00Z")
    work()
    log = ok(course.organiser.get(f"tournaments/{course.now()['final']}/log/"))["results"]
    assert [(each["action"], each["actor"]) for each in log] == [("create", None), ("start", None)]


def test_downloads_are_named_after_the_competition(course):
    course.edit(name='AI "101"/ höst')
    for kind in ("results.csv", "sources.zip"):
        header = course.organiser.get(course.path(kind)).headers["Content-Disposition"]
        assert header == f"attachment; filename*=utf-8''ai-101-h%C3%B6st-{kind}"
