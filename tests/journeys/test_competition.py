"""A competition in real browsers, from its link to its results."""

import csv
import io
import zipfile
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import BROKEN, PLAYS, QUITS, Class
from tests.support.api import eventually, ok
from tests.support.browser import PHONE, fits, sign_in

pytest_plugins = ["tests.support.browser"]
PASSWORD = "long enough"
LAPTOP = {"width": 1280, "height": 720}


@pytest.mark.usefixtures("sandbox")
def test_from_the_link_to_the_results(server, visit):
    server.account("teacher", "--organiser", "--password", PASSWORD)
    teacher = visit("/admin/", timezone_id="Europe/Stockholm")
    sign_in(teacher, "teacher", PASSWORD)
    link, competition = create(teacher)
    expect(teacher.locator("#facts local-time").first).to_have_text("31 May 2099, 23:59")
    deadline = ok(server.api.get(f"competitions/{competition}/"))["closes_at"]
    assert datetime.fromisoformat(deadline) == datetime(2099, 5, 31, 21, 59, tzinfo=UTC)

    ada = visit(link, viewport=PHONE, timezone_id="Asia/Tokyo")
    expect(ada.get_by_role("main")).to_contain_text("The deadline is 1 Jun 2099, 06:59")
    ada.get_by_label("Your name").fill("Åsa =Lovelace")
    ada.get_by_label("Username").fill("ada")
    for label in ("Password", "The password again"):
        ada.get_by_label(label, exact=True).fill(PASSWORD)
    ada.get_by_role("button", name="Sign up and join").dblclick()
    hand_in(ada, BROKEN)
    expect(ada.locator("#own")).to_contain_text("ZeroDivisionError")
    ada.go_back()
    ada.reload()
    hand_in(ada, PLAYS)
    expect(ada.locator("#leaderboard .own")).to_contain_text("ada v2")
    expect(ada.locator("#history circle")).to_have_count(1)
    assert fits(ada)
    ada.locator("#losses").get_by_role("link", name="Replay").first.click()
    expect(ada.get_by_role("group", name="ada")).to_be_visible()
    ada.get_by_role("link", name="Competition", exact=True).click()

    key = server.account("bob", "--password", PASSWORD).key
    bob = visit(link)
    bob.get_by_role("link", name="Sign in to join").click()
    sign_in(bob, "bob", PASSWORD)
    bob.get_by_role("button", name="Join").click()
    bob.get_by_text("From a terminal").click()
    command = bob.locator("pre").inner_text().replace("NAME", "bobs").replace("KEY", key)
    (server.folder / "bot.py").write_text(QUITS)
    assert "Follow its rating at" in server.run(*command.split()[1:], check=True).stdout
    expect(ada.locator("#leaderboard")).to_contain_text("bobs v1")

    teacher.get_by_role("link", name="Close now").click()
    teacher.get_by_role("button", name="Close it and start the final").dblclick()
    expect(ada.locator("#final")).to_contain_text("is finished, after 10 matches")
    expect(ada.get_by_role("link", name="Hand in a bot")).to_have_count(0)
    expect(teacher.locator("#progress")).to_contain_text("The final is finished")

    rows = csv.DictReader(io.StringIO(download(teacher, "The results").decode("utf-8-sig")))
    assert sorted((row["real_name"], row["player"], row["matches"]) for row in rows) == [
        ("", "bobs", "10"),
        ("Åsa =Lovelace", "ada", "10"),
    ]
    with zipfile.ZipFile(io.BytesIO(download(teacher, "The code"))) as code:
        assert [code.read(f"{name}/bot.py").decode() for name in ("ada", "bob")] == [PLAYS, QUITS]


@pytest.mark.usefixtures("sandbox")
def test_a_second_competition_a_refused_zip_and_a_final_that_is_ended(server, somebody, tmp_path):
    teacher = somebody("/admin/", "--organiser", viewport=LAPTOP)
    limits = {"final_rotations": 10_000, "final_minutes": 60, "match_seconds": 2, "options": {}}
    first, second = (Class(teacher.api, name=name, **limits) for name in ("Spring", "Autumn"))
    ada = somebody(f"/join/{first.code}/", viewport=PHONE)
    ada.get_by_role("button", name="Join").click()
    hand_in(ada, QUITS)
    expect(ada.locator("#own")).to_contain_text("Version 1 works, and counts.")

    ada.goto(f"/join/{second.code}/")
    ada.get_by_role("button", name="Join").click()
    expect(ada.get_by_label("Name your bot")).to_have_value(f"{ada.name}-2")
    expect(ada.get_by_label("Paste Python")).not_to_have_value(QUITS)
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        archive.writestr("bot.py", PLAYS)
    for name, refusal in [(ada.name, "is your bot in Spring"), ("autumn", None)]:
        ada.get_by_label("Name your bot").fill(name)
        ada.get_by_label("Or choose a file").set_input_files(tmp_path / "mine.zip")
        ada.get_by_role("button", name="Hand it in").dblclick()
        if refusal:
            expect(ada.get_by_role("main")).to_contain_text(refusal)
            expect(ada.get_by_role("main")).to_contain_text("Choose mine.zip again")
    expect(ada.locator("#own")).to_contain_text("Version 1 works, and counts.")
    expect(ada.locator("#own")).to_contain_text("mine.zip")
    ada.get_by_role("link", name="Reports and code").click()
    expect(ada.locator("#versions li")).to_have_count(1)
    assert fits(ada)
    ada.get_by_role("link", name="Guide").click()
    assert fits(ada)
    ada.go_back()
    ada.get_by_role("link", name="Go to the competition").first.click()

    teacher.goto(f"/admin/tournaments/competition/{second.id}/change/")
    teacher.get_by_role("link", name="Edit", exact=True).click()
    ok(teacher.api.patch(second.path(), closes_at="2099-05-31"))
    teacher.get_by_label("Name", exact=True).fill("Winter")
    teacher.get_by_label("Name", exact=True).press("Enter")
    teacher.get_by_role("link", name="Close now").wait_for()
    assert (second.now()["name"], second.now()["closes_at"][:19]) == (
        "Winter",
        "2099-05-31T23:59:59",
    )

    second.close()
    eventually(lambda: second.now()["final"] and second.final()["progress"]["finished"])
    expect(ada.locator("#final")).to_contain_text("The ranks below can still change.")
    teacher.reload()
    teacher.get_by_role("link", name="End the final").click()
    teacher.context.clear_cookies(name="sessionid")
    teacher.get_by_role("button", name="End the final").click()
    teacher.sign_in()
    assert second.now()["status"] == "final"
    teacher.get_by_role("button", name="End the final").dblclick()
    expect(teacher.locator("#progress")).to_contain_text("The final is finished")
    expect(ada.locator("#final")).to_contain_text("Your result: rank")
    assert fits(ada)
    assert fits(teacher)
    assert second.results()[ada.name]["final_status"] == "finished"


def create(page):
    page.get_by_role("link", name="New competition").click()
    page.get_by_label("Name", exact=True).fill("AI 101")
    page.get_by_label("Deadline").fill("2099-05-31T23:59")
    page.get_by_label("Round limit").fill("1")
    page.get_by_label("Rotations at a table").fill("5")
    expect(page.locator("output")).to_contain_text("each plays up to 290 matches")
    page.get_by_label("Seats at a table").fill("40")
    page.get_by_role("button", name="Create the competition").click()
    expect(page.get_by_label("Seats at a table")).to_be_focused()
    expect(page.get_by_label("Deadline")).to_have_value("2099-05-31T23:59")
    page.get_by_label("Seats at a table").fill("2")
    page.get_by_role("button", name="Create the competition").dblclick()
    return page.locator(".kb-secret").inner_text(), page.url.split("/")[-3]


def hand_in(page, code):
    page.get_by_label("Paste Python").fill(code)
    page.get_by_role("button", name="Hand it in").dblclick()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path().read_bytes()
