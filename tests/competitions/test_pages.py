"""A competition on the site and in the dashboard."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from players.models import Key, Version
from tests.competitions.classes import BROKEN, DASHBOARD, FORM, PLAYS, QUITS
from tests.dashboard.browsing import add_fault, press, signed_in
from tests.pages.reading import MARKUP, Page, read, send
from tests.support.api import ok
from tests.support.work import work
from tournaments.models import Competition

NEWCOMER = {"username": "ada", "password": "long enough", "again": "long enough"}


def test_the_link_takes_a_newcomer_to_handing_in(course, client):
    link = f"/join/{course.code}/"
    assert "organiser, can read and download the code" in read(client, link).text
    assert "passwords differ" in send(client, link, **NEWCOMER | {"again": "other"}).text

    page = send(client, link, **NEWCOMER, real_name="Ada L.")

    assert "Name your bot" in page.text
    assert course.results()["ada"]["real_name"] == "Ada L."
    assert not Key.objects.filter(account__username="ada").exists()
    assert client.get(link).url == f"/competitions/{course.id}/hand-in/"


def test_and_an_existing_account(course, owner):
    client = signed_in("owner")
    assert client.get(f"/competitions/{course.id}/hand-in/").status_code == 403
    send(client, f"/join/{course.code}/", real_name="")

    page = send(client, f"/competitions/{course.id}/hand-in/", player="Mine", code=PLAYS)
    assert "Version 1 is being checked." in page.text
    send(client, f"/competitions/{course.id}/hand-in/", player="other", code=BROKEN)
    work()

    page = read(client, f"/competitions/{course.id}/")
    assert "Version 2 failed its check. Version 1 still counts." in page.text
    assert "ZeroDivisionError" in page.text
    assert f"mine v1 You {course.lines()['mine']['matches']}" in page.text
    assert "Version 1 by opponent" in page.text
    assert "legal_moves[0]" not in read(client, f"/competitions/{course.id}/hand-in/").html
    assert "knows you as Ö." in send(client, f"/competitions/{course.id}/name/", real_name="Ö").text
    assert "Your competitions AI 101" in read(client, "/").text


def test_a_link_that_does_not_work_says_why(course, client):
    assert "Ask the organiser" in Page(client.get("/join/wrong/"), 404).text
    assert client.get("/join/%00/").status_code == 404
    course.close()
    assert "deadline has passed" in read(client, f"/join/{course.code}/").text


def test_a_late_form_keeps_its_code(course, student):
    student("ada")
    course.close()
    client, path = signed_in("ada"), f"/competitions/{course.id}/hand-in/"

    page = send(client, path, code="# mine", file=SimpleUploadedFile("bot.py", PLAYS.encode()))

    assert ("deadline has passed" in page.text, "# mine" in page.html) == (True, True)
    assert not Version.objects.exists()
    assert "takes no more bots" in read(client, path).text


def test_secrets_stay_with_their_owners_and_text_stays_text(course, student, admin):
    ok(course.organiser.patch(course.path(), name=MARKUP, description=MARKUP))
    ada = student("ada", PLAYS, real_name=f"Lovelace{MARKUP}")
    ok(ada.upload("ada", f"raise OSError('my-secret' + {MARKUP!r})", note=MARKUP), 201)
    student("bob", QUITS)
    work()
    public = ["/", "/competitions/", *(f"/competitions/{course.id}/{x}" for x in ("", "matches/"))]
    dashboard = [
        *("/admin/", DASHBOARD, "/admin/tournaments/auditentry/"),
        *(f"{DASHBOARD}{course.id}/{view}/" for view in ("change", "edit", "close", "remove/ada")),
        f"/admin/games/match/?tournament_id={course.id}",
    ]
    secrets = {course.code, "Lovelace", "my-secret", Competition.objects.get().ladder.seed}

    def shown_to(client, paths):
        html = "".join(read(client, path).html for path in paths)
        assert "<blink" not in html
        return {secret for secret in secrets if secret in html}

    assert shown_to(Client(), public) == shown_to(signed_in("bob"), public) == set()
    assert shown_to(signed_in("admin"), public + dashboard) == set()
    assert shown_to(signed_in("ada"), public) == {"my-secret", "Lovelace"}
    assert shown_to(signed_in("organiser"), public + dashboard) == {course.code, "Lovelace"}


def test_more_members_take_no_more_queries(course, student):
    def queries():
        work()
        counts = []
        for name, path in [("ada", "/competitions/{}/"), ("organiser", DASHBOARD + "{}/change/")]:
            client = signed_in(name)
            with CaptureQueriesContext(connection) as captured:
                read(client, path.format(course.id))
            counts.append(len(captured))
        return counts

    student("ada", QUITS)
    few = queries()
    student("bob", PLAYS), student("cy"), student("dee")
    assert queries() == few


def test_the_form_forecasts_the_final(course, student):
    client = signed_in("organiser")
    forecast = client.post(f"{DASHBOARD}size/", FORM | {"finalists": 3, "final_rotations": 2}).text
    for name in ("ada", "bob", "cy"):
        student(name, QUITS)
    press(client, f"{DASHBOARD}{course.id}/close/")
    work()

    assert forecast.startswith("With 3 bots, the final is a round robin of 12 matches, 8 for each.")
    assert "is finished, after 12 matches" in read(Client(), f"/competitions/{course.id}/").text


@pytest.mark.usefixtures("uploads")
def test_an_organiser_creates_and_edits_one(organiser, account):
    client = signed_in("organiser")
    assert (
        "That time has passed"
        in send(client, f"{DASHBOARD}add/", **FORM, closes_at="2001-01-01T00:00").text
    )
    assert press(client, f"{DASHBOARD}add/", **FORM).startswith("success")
    (made,) = ok(organiser.get("competitions/"))["results"]
    ok(organiser.patch(f"competitions/{made['id']}/", closes_at="2099-01-01T12:00:30Z"))

    edit = f"{DASHBOARD}{made['id']}/edit/"
    assert "2099-01-01T12:00" in read(client, edit).values_of("value")
    press(client, edit, **FORM | {"name": "AI 103", "closes_at": "2099-01-01T12:00"})

    assert Competition.objects.get().ladder.log.last().detail == "Name: AI 102 → AI 103."
    account("colleague", organiser=True)
    assert signed_in("colleague").get(edit).status_code == 404


def test_a_member_sees_its_faults_with_links_to_their_moves(course, student):
    student("ada", PLAYS), student("bob", QUITS)
    work()
    fault = add_fault("ada", "It choked.")
    path = f"/competitions/{course.id}/"

    page = read(signed_in("ada"), path)

    assert "It choked." in page.text
    assert f"/matches/{fault.match_id}/?move=0" in page.values_of("href")
    assert "It choked." not in read(signed_in("bob"), path).text
