"""Which version counts in which competition, and how its owner is told."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from games.models import Job
from players.models import Player, Version
from tests.competitions.classes import BROKEN, PLAYS, QUITS, Class
from tests.competitions.test_pages import DASHBOARD, FORM
from tests.dashboard.browsing import press, signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import deliver, work
from tournaments.models import Scoreboard
from tournaments.pages.uploads.hand_in import FIRST_BOT
from tournaments.services.competitions.checking import CHECK_VERSION

FOR_TWO_SEATS = PLAYS.replace("    return", "    _one, _other = view['scores']\n    return")


def check(*numbers):
    """Run the checks of these versions in this order, or of all, and play no match."""
    for version in [Version.objects.get(number=n) for n in numbers] or Version.objects.all():
        for job in Job.objects.filter(task=CHECK_VERSION, target=version.pk):
            deliver(job)


def explanations(api, player, number):
    version = ok(api.get(f"players/{player}/versions/{number}/"))
    return [each["explanation"] for each in version["placements"]]


@pytest.fixture
def second(course, account):
    return Class(account("colleague", organiser=True), name="AI 202", seats=3)


@pytest.fixture
def in_both(student, second):
    """A member whose one player is entered in both competitions."""
    ada = student("ada")
    ok(ada.post(second.path("members/"), join_code=second.code), 201)
    ok(ada.post(second.path("entries/"), player="ada"), 201)
    return ada


def test_the_site_gives_each_competition_its_own_bot(course, second, student):
    ada = student("ada", PLAYS)
    ok(ada.post(second.path("members/"), join_code=second.code), 201)
    client, path = signed_in("ada"), f"/competitions/{second.id}/hand-in/"

    assert "ada-2" in read(client, path).values_of("value")
    assert "ada is your bot in AI 101" in send(client, path, player="ada", code=QUITS).text
    send(client, path, player="ada-2", code=QUITS)
    check()

    assert [each.sources()["ada/bot.py"] for each in (course, second)] == [PLAYS, QUITS]


def test_a_hand_in_that_names_a_competition_enters_only_that_one(course, second, in_both, anyone):
    for each, code in ((course, PLAYS), (second, QUITS)):
        assert ok(in_both.upload("ada", code, competition=each.id), 201)["counts_in"] == [each.id]
    check()
    ok(in_both.patch("players/ada/", version=1))

    assert [each.review(in_both)["version"] for each in (course, second)] == [1, 2]
    refused(second.organiser.get("players/ada/versions/1/source/"), 403, "forbidden")
    assert explanations(in_both, "ada", 1) == [
        "It does not count in AI 202, because it was handed in for another competition.",
        "It counts in AI 101.",
    ]
    hidden = ok(anyone.get("players/ada/versions/1/"))
    assert [hidden[name] for name in ("counts_in", "placements", "file_name")] == [None] * 3


@pytest.mark.parametrize("names_the_first", [True, False])
def test_a_first_hand_in_does_not_bring_another_competitions_code(
    course, second, student, names_the_first
):
    ada = student("ada")
    ok(ada.upload("ada", PLAYS, **({"competition": course.id} if names_the_first else {})), 201)
    check()
    ok(ada.post(second.path("members/"), join_code=second.code), 201)
    ok(ada.upload("ada", QUITS, competition=second.id), 201)
    assert [each["number"] for each in second.review(ada)["versions"]] == [2]


def test_a_player_in_two_is_checked_with_each_ones_settings(course, second, in_both):
    assert len(ok(in_both.upload("ada", FOR_TWO_SEATS), 201)["counts_in"]) == 2
    check()

    assert [each.review(in_both)["versions"][0]["status"] for each in (course, second)] == [
        "ready",
        "failed",
    ]
    assert "too many values" in read(signed_in("ada"), f"/competitions/{second.id}/").text
    assert "failed its check there" in explanations(in_both, "ada", 1)[0]


def test_a_version_is_checked_again_when_it_enters_a_second_competition(second, student):
    ada = student("ada", FOR_TWO_SEATS)
    check()
    ok(ada.post(second.path("members/"), join_code=second.code), 201)
    ok(ada.post(second.path("entries/"), player="ada"), 201)
    check()
    assert second.review(ada)["versions"][0]["status"] == "failed"


def test_the_explanations_of_a_closed_and_a_cancelled_competition(course, second, in_both):
    for code in (PLAYS, QUITS):
        ok(in_both.upload("ada", code), 201)
    check()
    course.close()
    ok(second.organiser.post(second.path("cancel/")))
    ok(in_both.patch("players/ada/", version=1))
    assert explanations(in_both, "ada", 1) == [
        "It does not count in AI 202, because that competition was cancelled.",
        "It does not count in AI 101, because version 2 was your choice when the competition "
        "closed.",
    ]


def test_a_version_from_another_game_is_checked_when_it_is_entered(course, owner):
    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", FIRST_BOT, game="idiot"), 201)
    check()
    ok(owner.post(course.path("members/"), join_code=course.code), 201)
    assert ok(owner.post(course.path("entries/"), player="mine"), 201)["version"] is None
    check()
    assert course.review(owner)["version"] == 1


def test_a_hand_in_for_a_competition_is_refused_whole(course, student, owner):
    ada = student("ada")
    ada.new_player("other", uploads=True), owner.new_player("mine", uploads=True)
    refused(owner.upload("mine", PLAYS, competition=course.id), 403, "not_a_member")
    refused(ada.upload("other", PLAYS, competition=course.id), 409, "already_entered")
    refused(ada.upload("ada", PLAYS, competition=course.id, game="idiot"), 400, "invalid")
    course.close()
    refused(ada.upload("ada", PLAYS, competition=course.id), 409, "wrong_status")
    assert not Version.objects.exists()


def test_an_upload_that_counts_nowhere_says_so(course, student):
    ada, client = student("ada", PLAYS), signed_in("ada")
    form = f"/competitions/{course.id}/hand-in/"
    for path in ("/guide/", "/hand-in/", "/players/ada/versions/"):
        page = read(client, path)
        assert (form in page.values_of("href"), "with 1 s a move" in page.text) == (True, True)
    assert "/hand-in/?player=ada" not in page.values_of("href")

    page = send(client, "/hand-in/", player="ada-upload", code=PLAYS)
    assert "It does not count in AI 101, because your bot there is ada." in page.text
    course.close()
    ok(ada.upload("ada", QUITS), 201)
    assert explanations(ada, "ada", 2) == [
        "It does not count in AI 101, because it was handed in after the competition closed."
    ]


def test_a_refused_form_hands_in_nothing_in_place_of_its_file(course, owner):
    ok(owner.post(course.path("members/"), join_code=course.code), 201)
    client, path = signed_in("owner"), f"/competitions/{course.id}/hand-in/"

    def file(name):
        return SimpleUploadedFile(name, PLAYS.encode())

    page = send(client, path, player="no good", code=FIRST_BOT, file=file("mine.py"))
    assert ("Choose mine.py again" in page.text, "legal_moves[0]" in page.html) == (True, False)
    assert "mine.py" in page.values_of("value")
    page = send(client, path, player="good", code="# a draft", lost_file="mine.py")
    assert "Choose mine.py again" in page.text
    assert "must be built first" in send(client, path, player="good", file=file("bot.c")).text
    assert not Player.objects.filter(name="good").exists()

    page = send(client, path, player="better", file=file("mine.py"), lost_file="bot.c")
    assert "mine.py" in page.text
    assert course.review(owner)["player"] == "better"


@pytest.mark.parametrize("unchecked", [2, 3])
def test_going_back_holds_against_an_earlier_upload_that_is_checked_later(
    course, student, unchecked
):
    ada = student("ada")
    for number in (1, 2, 3):
        ok(ada.upload("ada", f"{PLAYS}# {number}"), 201)
    check(*{1, 2, 3} - {unchecked})
    ok(ada.patch("players/ada/", version=1))
    check(unchecked)

    assert ok(ada.get("players/ada/"))["version"] == 1
    assert "you chose version 1 later" in explanations(ada, "ada", unchecked)[0]
    course.close()
    assert course.final()["versions"] == {"ada": 1}


def test_the_page_shows_crashes_first_and_offers_a_way_back(course, student):
    ada, client, path = student("ada", PLAYS), signed_in("ada"), f"/competitions/{course.id}/"
    work()
    ok(ada.upload("ada", QUITS), 201)
    work()
    state = Scoreboard.objects.get(tournament=course.id).state
    state["entrants"][-1][2][0] = -2000  # The new version's rating.
    state["entrants"][-1][3] = 1  # Its matches with a fault.
    Scoreboard.objects.filter(tournament=course.id).update(state=state)

    text = read(client, path).text
    assert "Your bot Reports and code Version 2 crashed or was too slow in 1 ladder match." in text
    assert "Go back to version 1" in text
    assert "on the ladder, after" in read(Client(), "/players/ada/").text

    text = send(client, f"{path}use/1/").text
    assert ("too slow in" in text, course.review(ada)["version"]) == (False, 1)
    assert "not handed in a version 9" in send(client, f"{path}use/9/").text


def test_an_old_edit_form_undoes_nothing(course):
    client, path = signed_in("organiser"), f"{DASHBOARD}{course.id}/edit/"
    ok(course.organiser.patch(course.path(), closes_at="2099-01-01T12:00Z", description="a\nb"))
    form = client.get(path).context["form"]
    fields = [field for field in (*form, *form.options["lama"]) if field.value() != []]
    opened = {
        name: "" if field.value() is None else field.value()
        for field in fields
        for name in (field.html_name, field.html_initial_name)
    }
    assert set(opened) - {""} <= set(read(client, path).values_of("name"))
    later = {"closes_at": "2099-02-02T12:00:00Z", "description": "c", "max_members": 9}
    options = ok(course.organiser.patch(course.path(), **later, options={"round_limit": 2}))[
        "options"
    ]

    press(
        client,
        path,
        **opened | {"name": "AI 102", "description": "a\r\nb", "lama-edition": "party"},
    )

    now = course.now()
    assert {name: now[name] for name in later} == later
    assert (now["name"], now["options"]) == ("AI 102", options | {"edition": "party"})


def test_a_bare_date_is_the_end_of_that_day(course):
    assert (
        ok(course.organiser.patch(course.path(), closes_at="2099-05-31"))["closes_at"]
        == "2099-05-31T23:59:59Z"
    )
    press(signed_in("organiser"), f"{DASHBOARD}{course.id}/edit/", **FORM, closes_at="2099-06-30")
    assert course.now()["closes_at"] == "2099-06-30T23:59:59Z"
    refused(course.organiser.patch(course.path(), closes_at=20990531), 400, "invalid")


def test_the_rules_stay_fixed_when_the_only_bot_is_removed(course, student):
    student("ada", PLAYS), student("bob", BROKEN)
    work()
    for name in ("ada", "bob"):
        course.organiser.delete(course.path(f"members/{name}/"))
    assert (
        "fixed"
        in refused(course.organiser.patch(course.path(), game="idiot"), 400, "invalid")["detail"]
    )
