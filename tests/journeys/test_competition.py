"""A competition in real browsers, from its link to its results."""

import csv
import io
import zipfile
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.support.api import ok
from tests.support.browser import PHONE, fits, sign_in

pytest_plugins = ["tests.support.browser"]
PASSWORD = "long enough"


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
    ada.activate()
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


def create(page):
    page.get_by_role("link", name="New competition").click()
    page.get_by_label("Name", exact=True).fill("AI 101")
    page.get_by_label("Deadline").fill("2099-05-31T23:59")
    page.get_by_label("Round limit").fill("1")
    page.get_by_label("Rotations at a table").fill("5")
    expect(page.locator("output")).to_contain_text("round robin of 4,350 matches")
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
