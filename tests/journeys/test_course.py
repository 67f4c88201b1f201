"""A whole course in real browsers, on a private server."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import BROKEN, PLAYS, QUITS
from tests.journeys.test_competition import LAPTOP, PASSWORD, download, hand_in
from tests.support.browser import PHONE, fits, sign_in
from tests.support.server import Server

pytest_plugins = ["tests.support.browser"]


@pytest.fixture
def server(tmp_path, sandbox):
    with Server(tmp_path, KORTBORD_UPLOADS="true", KORTBORD_PRIVATE="true") as server:
        yield server.start()


def test_from_the_first_milestone_to_erasure(server, visit):
    server.account("teacher", "--organiser", "--password", PASSWORD)
    teacher = visit("/admin/", viewport=LAPTOP, permissions=["clipboard-read"])
    sign_in(teacher, "teacher", PASSWORD)
    link = create(teacher)
    dashboard = teacher.url
    upload_reference(teacher)

    ada, bob, cy, dee = (join(visit, link, name) for name in ("ada", "bob", "cy", "dee"))
    team_up(ada, bob), team_up(cy, dee)
    upload(bob, PLAYS)
    expect(ada.locator("#own")).to_contain_text("bot.py by bob")
    expect(ada.locator("#baselines tr", has_text="reference")).to_contain_text("%")
    assert fits(ada)
    upload(cy, BROKEN)
    expect(dee.locator("#own")).to_contain_text("ZeroDivisionError")

    server.account("assistant", "--password", PASSWORD)
    for name, answer in [("nobody", "There is no active account"), ("assistant", "Added")]:
        teacher.get_by_label("Username of an assistant").fill(name)
        teacher.get_by_role("button", name="Add to the staff").dblclick()
        expect(teacher.get_by_text(answer)).to_be_visible()
    assistant = visit(dashboard, viewport=PHONE, timezone_id="Asia/Tokyo")
    sign_in(assistant, "assistant", PASSWORD)
    give_an_extension(assistant)

    teacher.get_by_role("link", name="Close now").click()
    teacher.get_by_role("button", name="Close it and start the final").click()
    expect(ada.locator("#baselines tr", has_text="reference")).to_contain_text("final")
    expect(ada.get_by_role("link", name="Hand in a bot")).to_have_count(0)
    expect(dee.locator("#summary")).to_contain_text("You have an extension until")
    upload(dee, QUITS)
    expect(dee.locator("#final")).to_contain_text("Version 2 is your late entry.")
    assistant.get_by_label("Extension until").fill("")
    assistant.get_by_role("button", name="Save").click()
    expect(dee.locator("#final")).to_contain_text("Your late entry, version 2, has a score")

    expect(teacher.locator("#members tr", has_text="Real dee")).to_contain_text("Against reference")
    rows = csv.DictReader(io.StringIO(download(teacher, "The results").decode("utf-8-sig")))
    grades = {row["student_id"]: row for row in rows}
    assert [(who, row["team"], row["late"]) for who, row in sorted(grades.items())] == [
        ("id-ada", "ada", "False"),
        ("id-bob", "ada", "False"),
        ("id-cy", "cy", "True"),
        ("id-dee", "cy", "True"),
    ]
    assert all(row["vs_reference_verdict"] and row["vs_greedy_low"] for row in grades.values())
    teacher.get_by_role("link", name="Similar bots").click()
    expect(teacher.get_by_text("It is not proof")).to_be_visible()
    teacher.go_back()

    teacher.get_by_role("link", name="Copy the competition").click()
    teacher.get_by_label("Name", exact=True).fill("Milestone 2")
    teacher.get_by_label("Also copy the members").check()
    teacher.get_by_role("button", name="Create the copy").dblclick()
    expect(teacher.locator("#members")).to_contain_text("Working: 4")
    second = teacher.url

    erase(bob)
    teacher.goto(dashboard)
    expect(teacher.locator("#members")).not_to_contain_text("bob")
    teacher.get_by_role("link", name="Delete").click()
    expect(teacher.get_by_text("Backups of this server")).to_be_visible()
    teacher.get_by_role("button", name="Delete the competition").dblclick()
    expect(teacher.locator("#result_list tbody tr")).to_have_count(1)
    teacher.goto(second)
    expect(teacher.locator("#members")).to_contain_text("Working: 2")


def create(page):
    page.get_by_role("link", name="New competition").click()
    page.get_by_label("Name", exact=True).fill("Milestone 1")
    page.get_by_label("Round limit").fill("1")
    page.get_by_label("Rotations at a table").fill("5")
    expect(page.get_by_label("Most members in a team")).to_be_hidden()
    page.get_by_text("Baselines, teams and student ids").click()
    page.get_by_label("greedy").check()
    page.get_by_label("Matches against each baseline").fill("20")
    page.get_by_label("Most members in a team").fill("2")
    page.get_by_label("Require a real name and a student id").check()
    page.get_by_role("button", name="Create the competition").click()
    page.get_by_role("button", name="Copy", exact=True).click()
    return page.evaluate("navigator.clipboard.readText()")


def upload_reference(page):
    page.get_by_role("link", name="Upload a reference bot").click()
    page.get_by_label("Name the baseline").fill("reference")
    hand_in(page, PLAYS + "# secret")
    expect(page.locator("#baselines")).to_contain_text("reference")
    expect(page.locator("#baselines")).not_to_contain_text("No version has passed")


def join(visit, link, name):
    page = visit(link, viewport=PHONE)
    page.get_by_label("Your name").fill(f"Real {name}")
    page.get_by_label("Your student id").fill(f"id-{name}")
    page.get_by_label("Username").fill(name)
    for password in ("password1", PASSWORD) if name == "ada" else (PASSWORD,):
        page.get_by_label("Password", exact=True).fill(password)
        page.get_by_label("The password again").fill(password)
        page.get_by_role("button", name="Sign up and join").click()
        expect(
            page.get_by_text("too common" if password != PASSWORD else "Welcome")
        ).to_be_visible()
    return page


def team_up(host, newcomer):
    newcomer.get_by_role("link", name="Join somebody's team").click()
    newcomer.get_by_label("team code").fill(host.locator("#team-code").inner_text())
    newcomer.get_by_role("button", name="Join the team").dblclick()
    expect(host.locator("#team")).to_contain_text("You share your bot with")


def upload(page, code):
    page.get_by_role("link", name="Hand in a bot").click()
    hand_in(page, code)


def give_an_extension(page):
    page.get_by_role("link", name="Latest version failed: 2").click()
    expect(page.locator("#members tbody tr")).to_have_count(2)
    assert fits(page)
    page.locator("#members td:first-child").get_by_role("link", name="dee").click()
    expect(page.locator("#bot")).to_contain_text("ZeroDivisionError")
    page.get_by_label("Extension until").fill("2001-01-01T12:00")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("That time has passed.")).to_be_visible()
    page.get_by_label("Extension until").fill("2099-01-01T12:00")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator("#log")).to_contain_text("Extension: none → 1 Jan 2099, 12:00.")
    assert fits(page)


def erase(page):
    page.get_by_role("link", name="bob", exact=True).first.click()
    page.get_by_role("link", name="Erase your account").click()
    page.context.clear_cookies(name="sessionid")
    for _ in range(2):
        page.get_by_label("Your password").fill(PASSWORD)
        page.get_by_role("button", name="Erase my account").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        sign_in(page, "bob", PASSWORD)
    expect(page.get_by_text("The username or the password is wrong.")).to_be_visible()
