"""Reading what `learned` makes of a match, on a server and on a site from `kortbord replay`."""

import json
import os
import re
import signal

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from config.cli.replay import replay
from tests.support.api import eventually, ok
from tests.support.browser import PHONE, ErrorCollector, fits, is_on_screen
from tests.support.server import descendants

pytest_plugins = ["tests.support.browser"]

DESKTOP = {"width": 1280, "height": 800}
every_screen = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])


def finished(server, game, *players):
    match = server.organiser.new_match(*players, game=game, seed=f"review {game}")
    eventually(lambda: server.api.match(match)["seed"])
    return server.api.match(match)


def shows_position_and_explanation(page):
    middle = page.locator("#table > *").nth(page.locator("#table > *").count() // 2)
    return is_on_screen(page.locator("#doubt")) and is_on_screen(middle)


def follow_the_review(page, record):
    expect(page.get_by_role("heading", name="In the opinion of the bot learned")).to_be_visible()
    expect(page.locator("#prospects polyline")).to_have_count(len(record["players"]))
    assert fits(page)

    doubt = page.locator("#doubts li").first
    turn = int(doubt.get_by_role("link").inner_text().removeprefix("Move ")) - 1
    expect(doubt).to_contain_text(f"chose {record['moves'][turn]}, where learned prefers")
    doubt.get_by_role("link").click()
    expect(page.locator("#table")).to_have_attribute("data-turn", str(turn))
    expect(page.locator("#doubt")).to_contain_text(f"chose {record['moves'][turn]},")
    eventually(lambda: shows_position_and_explanation(page))

    page.locator("#prospects").click()
    expect(page.locator("#doubt")).to_be_hidden()
    shown = int(page.locator("#table").get_attribute("data-turn"))
    assert shown == pytest.approx(len(record["moves"]) / 2, abs=3)

    page.get_by_role("slider").press("End")
    expect(page.locator("#prospects-now")).to_contain_text(re.compile(r"\b100%"))


@every_screen
@pytest.mark.parametrize("game", ["lama", "idiot"])
def test_on_the_server(visit, server, game, screen):
    match = finished(server, game, "learned", "random", "greedy")
    follow_the_review(visit(f"/matches/{match['id']}/", viewport=screen), server.api.record(match))


def test_the_readers_own_moves_come_first(somebody, visit, server):
    page = somebody(viewport=PHONE)
    ok(page.api.post("players/", name=page.name, bot="random"), 201)
    match = page.api.new_match("random", "greedy", page.name, seed="own moves")
    eventually(lambda: server.api.match(match)["seed"])

    def listed(page):
        page.goto(f"/matches/{match['id']}/")
        expect(page.locator("#doubts a").first).to_be_visible()
        return page.locator("#doubts li b").all_inner_texts()

    for_anyone = listed(visit("/"))
    assert listed(page) == sorted(for_anyone, key=lambda name: name != page.name) != for_anyone

    page.goto(page.locator("#doubts a").first.evaluate("link => link.href"))
    expect(page.locator("#doubt")).to_contain_text(f"{page.name} chose")
    eventually(lambda: shows_position_and_explanation(page))


@every_screen
def test_from_a_disk(browser, server, screen, tmp_path):
    record = server.api.record(finished(server, "lama", "greedy", "careful"))
    (tmp_path / "record.json").write_text(json.dumps(record))
    arguments = [str(tmp_path / "record.json"), "--out", str(tmp_path / "site")]
    assert CliRunner().invoke(replay, arguments).exit_code == 0

    with browser.new_context(viewport=screen) as context:
        (watch := ErrorCollector(tmp_path.as_uri())).attach(context)
        page = context.new_page()
        page.goto((tmp_path / "site/matches/1.html").as_uri())
        follow_the_review(page, record)
    assert watch.faults == []


def test_a_replay_works_when_its_review_cannot_be_fetched(visit, server):
    match = finished(server, "lama", "greedy", "greedy")
    visit.expected.append("500")
    page = visit("/")
    page.route("**/review/", lambda route: route.fulfill(status=500))

    page.goto(f"/matches/{match['id']}/")

    expect(page.locator("#review-note")).to_contain_text("Reload the page")
    page.get_by_role("button", name="Next move").click()
    expect(page.locator("#table")).to_have_attribute("data-turn", "1")


def test_the_page_says_that_the_workers_have_stopped_and_keeps_trying(visit, server):
    match = finished(server, "lama", "careful", "random")
    visit.expected.append("503")
    workers = descendants(server.child("worker --queue bulk"))
    try:
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        page = visit(f"/matches/{match['id']}/")
        note = page.locator("#review-note")
        expect(note).to_contain_text("have stopped. This page keeps trying.", timeout=30_000)
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)

    expect(page.locator("#prospects polyline")).to_have_count(2, timeout=30_000)
    expect(note).to_be_hidden()
