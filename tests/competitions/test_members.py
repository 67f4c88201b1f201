"""Creating a competition, joining it, and who may see what."""

import pytest

from players.models import Account
from tests.competitions.classes import PLAYS, QUITS, Class
from tests.support.api import ok, refused
from tests.support.work import work

NEWCOMER = {"username": "ada", "password": "long enough"}


def test_only_an_organiser_creates_one_and_only_where_uploads_work(owner, organiser, settings):
    fields = {"name": "AI 101", "game": "lama", "seats": 2}
    refused(owner.post("competitions/", **fields), 403, "forbidden")
    settings.UPLOADS = False
    assert "takes no uploads" in organiser.post("competitions/", **fields).json()["detail"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"closes_at": "2001-01-01T00:00Z"}, "closes_at: That time has passed."),
        ({"seats": 40}, "not 40"),
        ({"bot_seconds": 9999}, "bot_seconds: This server gives a bot"),
        ({"options": {"jokers": 1}}, "jokers"),
    ],
)
def test_bad_settings_are_named(course, organiser, fields, cause):
    usual = {"name": "x", "game": "lama", "seats": 2}
    for answer in (
        organiser.post("competitions/", **usual | fields),
        organiser.patch(course.path(), **fields),
    ):
        assert cause in refused(answer, 400, "invalid")["detail"]


def test_the_code_is_its_organisers_alone(course, anyone, admin, student):
    for caller in (anyone, admin, student("ada"), course.organiser.new_player("own")):
        assert "join_code" not in ok(caller.get(course.path()))
        assert "join_code" not in ok(caller.get("competitions/"))["results"][0]


def test_the_code_opens_a_closed_sign_up(course, anyone):
    refused(anyone.post("accounts/", **NEWCOMER), 403, "signup_closed")
    refused(anyone.post("accounts/", **NEWCOMER, join_code="wrong"), 403, "wrong_join_code")

    made = ok(anyone.post("accounts/", **NEWCOMER, join_code=course.code.upper()), 201)

    assert made["competition"] == course.id
    assert course.review(anyone.using(made["key"]))["versions"] == []


def test_a_sign_up_that_cannot_join_makes_no_account(course, anyone, student):
    ok(course.organiser.patch(course.path(), max_members=1))
    student("first")
    refused(anyone.post("accounts/", **NEWCOMER, join_code=course.code), 409, "competition_full")
    assert not Account.objects.filter(username="ada").exists()


def test_a_replaced_code_stops_working_as_does_another_competitions(course, owner):
    new = ok(course.organiser.post(course.path("join-code/")))["join_code"]
    for code in (course.code, Class(course.organiser).code):
        refused(owner.post(course.path("members/"), join_code=code), 403, "wrong_join_code")
    ok(owner.post(course.path("members/"), join_code=new), 201)
    refused(owner.post(course.path("members/"), join_code=new), 409, "already_member")


def test_a_real_name_is_any_text_and_only_the_organiser_sees_it(course, student, admin):
    name = '=李 O\'Hara, "Åsa" <b>'
    ada = student("ada", real_name=name)

    def names(caller):
        return [each["real_name"] for each in ok(caller.get(course.path("members/")))["results"]]

    assert (names(course.organiser), names(admin)) == ([name], [None])
    assert course.results()["ada"]["real_name"] == f"'{name}"
    for path in ("members/", "log/"):
        refused(ada.get(course.path(path)), 403, "forbidden")
    for caller in (ada, admin):
        for path in ("results.csv", "sources.zip"):
            refused(caller.get(course.path(path)), 403, "forbidden")


def test_a_member_enters_one_uploaded_player_of_its_own(course, owner, student):
    student("ada")
    entries = course.path("entries/")
    refused(owner.post(entries, player="north"), 403, "not_a_member")
    ok(owner.post(course.path("members/"), join_code=course.code), 201)
    refused(owner.post(entries, player="ada"), 403, "no_consent")
    assert "not created to take uploads" in owner.post(entries, player="north").json()["detail"]
    for name in ("one", "two"):
        owner.new_player(name, uploads=True)
    ok(owner.post(entries, player="one"), 201)
    refused(owner.post(entries, player="two"), 409, "already_entered")


def test_the_organiser_reads_only_the_versions_that_were_entered(course, owner, account):
    owner.new_player("mine", uploads=True)
    for code in (QUITS, PLAYS):
        ok(owner.upload("mine", code, game="lama"), 201)
    work()
    ok(owner.post(course.path("members/"), join_code=course.code), 201)
    assert ok(owner.post(course.path("entries/"), player="mine"), 201)["version"] == 2
    course.close()
    ok(owner.upload("mine", PLAYS + "# later"), 201)

    def readable(caller):
        return [
            n
            for n in (1, 2, 3)
            if caller.get(f"players/mine/versions/{n}/source/").status_code == 200
        ]

    assert readable(course.organiser) == [2]
    assert readable(account("colleague", organiser=True)) == []


def test_what_the_organiser_does_is_logged(course, student):
    student("ada")
    ok(course.organiser.patch(course.path(), closes_at="2099-05-31T23:59+02:00", name="AI 101"))
    ok(course.organiser.post(course.path("join-code/")))
    assert course.organiser.delete(course.path("members/ADA/")).status_code == 204
    assert ok(course.organiser.post(course.path("cancel/")))["status"] == "cancelled"

    assert [(each["actor"], each["action"], each["detail"]) for each in course.log()] == [
        ("organiser", "create", ""),
        ("ada", "join", ""),
        ("ada", "enter", ""),
        ("organiser", "edit", "Deadline: none → 31 May 2099, 21:59 UTC."),
        ("organiser", "replace_code", ""),
        ("organiser", "remove", "ada"),
        ("organiser", "cancel", ""),
    ]
    refused(course.organiser.patch(course.path(), name="Again"), 409, "wrong_status")


def test_nobody_else_controls_it(course, student, account):
    for caller in (student("ada"), account("colleague", organiser=True)):
        for action in ("close/", "cancel/", "join-code/"):
            refused(caller.post(course.path(action)), 403, "forbidden")
        refused(caller.patch(course.path(), name="Mine"), 403, "forbidden")
        refused(caller.delete(course.path("members/ada/")), 403, "forbidden")


def test_the_rules_are_fixed_once_a_bot_is_in(course, student):
    assert ok(course.organiser.patch(course.path(), seats=3))["seats"] == 3
    student("ada", PLAYS)
    problem = refused(course.organiser.patch(course.path(), seats=2), 400, "invalid")
    assert problem["errors"] == {"seats": ["It is fixed, as bots have been handed in."]}


def test_its_ladder_cannot_be_reached_as_a_tournament(course, organiser):
    assert ok(organiser.get("tournaments/"))["results"] == []
    for rest in ("", "standings/", "export.jsonl", "log/"):
        refused(organiser.get(f"tournaments/{course.id}/{rest}"), 404, "not_found")
    refused(organiser.post(f"tournaments/{course.id}/pause/"), 404, "not_found")


def test_a_real_name_is_corrected_by_its_owner_or_the_organiser(course, student, admin):
    ada, path = student("ada", real_name="Ad"), course.path("members/ada/")
    for caller in (student("bob"), admin):
        refused(caller.patch(path, real_name="x"), 403, "forbidden")
    ok(ada.patch(path, real_name="Ada"))
    assert course.results()["ada"]["real_name"] == "Ada"
    assert ok(course.organiser.patch(path, real_name="Ada L."))["real_name"] == "Ada L."
    refused(course.organiser.delete(course.path("members/%00/")), 404, "not_found")
