"""Members who share one bot."""

import pytest

from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.dashboard.browsing import add_fault, signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import work


@pytest.fixture(autouse=True)
def in_pairs(course):
    course.edit(team_size=2)


def readable(caller, player, numbers):
    sources = (caller.get(f"players/{player}/versions/{n}/source/") for n in numbers)
    return [n for n, source in zip(numbers, sources, strict=True) if source.status_code == 200]


def test_each_member_hands_in_reads_the_reports_and_gets_a_row(course, student, account):
    ada = student("ada", QUITS)
    bob = course.team_up(account("bob"), ada)
    cy = student("cy")
    assert ok(bob.upload("ada", PLAYS, competition=course.id), 201)["counts_in"] == [course.id]
    ok(bob.upload("ada", BROKEN), 201)
    refused(cy.upload("ada", BROKEN, competition=course.id), 403, "forbidden")
    work()
    add_fault("ada", "It choked.")

    for member in (ada, bob):
        assert "ZeroDivisionError" in ok(member.get("players/ada/versions/3/"))["report"]
        assert ok(member.get("players/ada/faults/"))["results"][0]["reason"] == "It choked."
        assert [each["author"] for each in course.review(member)["versions"]] == [
            "bob",
            "bob",
            "ada",
        ]
    assert readable(cy, "ada", [1, 2, 3]) == []
    assert "ZeroDivisionError" in read(signed_in("bob"), "/players/ada/versions/").text
    course.close()
    work()

    rows = course.results()
    assert rows["bob"] == rows["ada"] | {"username": "bob"}
    assert (rows["bob"]["team"], rows["bob"]["version"], rows["cy"]["team"]) == ("ada", "2", "cy")
    assert course.sources() == {"ada/": "", "ada/bot.py": PLAYS, "cy/": ""}


def test_a_team_with_no_bot_takes_the_newcomers_and_otherwise_that_one_leaves(course, student):
    ada, bob = student("ada"), student("bob", PLAYS)
    cy, dee = student("cy", QUITS), student("dee", PLAYS)
    work()
    for newcomer, host in ((bob, ada), (dee, cy)):
        ok(newcomer.post(course.path("team/"), team_code=course.review(host)["team_code"].upper()))
    work()

    assert {name: (m["player"], m["version"]) for name, m in course.members().items()} == {
        **dict.fromkeys(["ada", "bob"], ("bob", 1)),
        **dict.fromkeys(["cy", "dee"], ("cy", 1)),
    }
    assert "dee" not in course.lines()
    assert (readable(dee, "dee", [1]), readable(cy, "dee", [1])) == ([1], [])


def test_whoever_leaves_starts_again_and_reads_nothing_new(course, student, account):
    ada = student("ada", PLAYS)
    old_code = course.review(ada)["team_code"]
    bob = course.team_up(account("bob"), ada)
    assert bob.delete(course.path("team/")).status_code == 204
    ok(ada.upload("ada", QUITS), 201)

    assert (course.review(bob)["player"], course.review(ada)["teammates"]) == (None, [])
    assert readable(bob, "ada", [2]) == []
    refused(bob.upload("ada", PLAYS), 403, "forbidden")
    refused(bob.post(course.path("team/"), team_code=old_code), 400, "invalid")
    assert [(each["action"], each["member"]) for each in course.log()[-2:]] == [
        ("join_team", "bob"),
        ("leave_team", "bob"),
    ]


@pytest.mark.parametrize("path", ["team/", "members/ada/"])
def test_the_team_keeps_its_code_when_the_players_owner_goes(course, student, account, path):
    ada = student("ada", PLAYS)
    bob = course.team_up(account("bob"), ada)
    work()
    caller = ada if path == "team/" else course.organiser
    assert caller.delete(course.path(path)).status_code == 204
    ok(ada.upload("ada", QUITS), 201)
    work()

    assert (course.review(bob)["player"], course.review(bob)["version"]) == ("bob", 1)
    assert course.sources()["bob/bot.py"] == PLAYS
    assert "ada" not in course.lines()
    ok(bob.upload("bob", QUITS), 201)
    assert readable(ada, "bob", [2]) == []


def test_what_stops_a_member_from_joining_a_team(course, student, account):
    ada, cy, path = student("ada"), student("cy"), course.path("team/")
    bob, code = course.team_up(account("bob"), ada), course.review(ada)["team_code"]
    refused(cy.post(path, team_code=code), 409, "team_full")
    refused(bob.post(path, team_code=course.review(cy)["team_code"]), 409, "already_member")
    refused(ada.post(path, team_code=code), 409, "already_member")
    refused(account("dee").post(path, team_code=code), 403, "not_a_member")
    assert "more members" in course.organiser.patch(course.path(), team_size=1).json()["detail"]
    course.close()
    refused(bob.delete(path), 409, "wrong_status")


def test_the_pages(course, student):
    ada, page = student("ada"), f"/competitions/{course.id}/"
    student("bob", PLAYS)
    bob, code = signed_in("bob"), course.review(ada)["team_code"]
    assert code in read(signed_in("ada"), page).text
    assert code not in read(bob, page).text
    assert "your bot bob leaves the competition" in read(bob, f"{page}team/").text
    assert "No team in this competition" in send(bob, f"{page}team/", team_code="x").text
    assert "Your team is now ada and bob." in send(bob, f"{page}team/", team_code=code).text
    assert "and your teammates" in read(bob, f"{page}hand-in/").text
    send(signed_in("ada"), f"{page}hand-in/", code=QUITS)
    assert "bot.py by ada" in read(bob, page).text
    assert "You now work alone." in send(signed_in("ada"), f"{page}team/leave/").text
