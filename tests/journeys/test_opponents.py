"""Finding somebody to play, in real browsers."""

import subprocess
import uuid

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import PLAYS
from tests.journeys.conftest import PASSWORD
from tests.support.api import eventually, ok
from tests.support.browser import PHONE, fits, is_on_screen
from tests.support.server import KORTBORD

pytest_plugins = ["tests.support.browser"]

LAPTOP = {"width": 1366, "height": 650}
QUIT = "#table button[data-move='quit']:enabled"


def one_round(page):
    form = page.get_by_role("form", name="Play LAMA")
    form.get_by_text("More opponents and options").click()
    form.get_by_label("Round limit").fill("1")
    return form


def match_of(page):
    return {"id": page.locator("#match").get_attribute("data-id")}


@pytest.mark.usefixtures("sandbox")
def test_a_new_visitor_signs_up_and_plays_an_uploaded_bot(server, somebody, visit):
    author = somebody("/account/", viewport=LAPTOP)
    author.api.new_player(bot := author.name, uploads=True)
    ok(author.api.upload(bot, PLAYS, game="lama"), 201)
    eventually(lambda: ok(author.api.get(f"players/{bot}/"))["version"])
    author.reload()
    author.get_by_text(f"Settings of {bot}").click()
    author.get_by_label("Anyone may play this bot").check()
    author.get_by_role("button", name="Save").dblclick()
    expect(author.get_by_text("Anyone may play it")).to_be_visible()

    page, name = visit("/", viewport=PHONE), f"v{uuid.uuid4().hex[:8]}"
    page.get_by_role("link", name="Players").click()
    assert fits(page)
    expect(page.get_by_role("link", name=f"Play Idiot against {bot}")).to_have_count(0)
    page.get_by_role("link", name=f"Play LAMA against {bot}").click()
    page.locator("a[href^='/sign-up/']").click()
    page.get_by_label("Username").fill(name)
    for label in ("Password", "The password again"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    page.get_by_label("The password again").press("Enter")
    expect(page.get_by_label("Against")).to_have_value(bot)
    page.get_by_label("Name your player").fill("greedy")
    one_round(page).get_by_role("button").click()
    expect(page.get_by_text("There is already a player")).to_be_visible()
    page.get_by_label("Name your player").fill(name)
    page.get_by_role("button", name="Play LAMA").dblclick()
    page.locator(QUIT).click()
    page.get_by_role("link", name="Play again").click()

    expect(page.get_by_label("Against")).to_have_value(bot)
    (match,) = server.api.matches(player=name)
    assert (match["players"], match["status"], match["forced"]) == ([name, bot], "finished", [])

    author.goto("/players/")
    author.get_by_role("link", name="Test your bot against careful").click()
    author.get_by_role("button", name="Start the series").dblclick()
    expect(author.locator("#summary")).to_contain_text("· 10 matches played")
    assert len(server.api.matches(player=bot, opponent="careful")) == 10


def test_two_friends_play_at_a_table_that_no_list_shows(server, somebody):
    host, friend = somebody(viewport=LAPTOP), somebody(viewport=PHONE)
    form = one_round(host)
    form.get_by_label("Against").select_option(label="An open seat")
    form.get_by_label("Time for a move").select_option(label="5 minutes")
    form.get_by_role("button").click()
    expect(host.get_by_text("No list shows this match")).to_be_visible()
    match = match_of(host)

    for path in ("/", "/matches/", f"/players/{host.name}/", "/api/v1/matches/?status=waiting"):
        assert match["id"] not in friend.request.get(path).text()
    friend.goto(host.url)
    friend.get_by_role("button", name="Join the match").click()
    expect(host.locator("#clock")).to_contain_text("min left")
    for page in (host, friend):
        page.locator(QUIT).click()

    eventually(lambda: server.api.match(match)["status"] == "finished")
    assert server.api.record(match)["moves"] == ["quit", "quit"]


def test_a_person_finds_a_connected_bot_and_both_are_rated(server, somebody):
    hobbyist, name = server.account(name := f"h{uuid.uuid4().hex[:8]}"), name
    key = hobbyist.new_player(name).key
    page = somebody("/games/idiot/play/", viewport=PHONE)
    page.get_by_label("Against").select_option(label="Whoever is online")
    page.get_by_role("button", name="Play Idiot").click()
    page.locator("#match").wait_for()  # Nobody else is there, so it is a house bot.
    assert server.api.match(match_of(page))["players"].count(page.name) == 1

    # The bot waits for the person, as it has no room for a match until then.
    ok(hobbyist.patch(f"players/{name}/", max_matches=1))
    blocker = hobbyist.new_match(name, None, listed=False)
    connect = [KORTBORD, "connect", "careful", "--seek", "Idiot", "--url", server.url, "--key", key]
    with subprocess.Popen(connect, stdout=subprocess.PIPE, text=True) as bot:
        try:
            eventually(lambda: ok(hobbyist.get("seeks/"))["results"])
            eventually(lambda: ok(hobbyist.get(f"players/{name}/"))["online"])
            page.goto("/games/idiot/play/")
            page.get_by_label("Against").select_option(label="Whoever is online")
            page.get_by_role("button", name="Play Idiot").click()
            expect(page.get_by_role("heading", name="Looking for an opponent")).to_be_visible()
            ok(hobbyist.post(f"matches/{blocker['id']}/cancel/"))
            expect(page.get_by_role("group", name=name)).to_be_visible()
            assert is_on_screen(page.get_by_text("Rated"))
            page.get_by_text("Resign").click()
            page.get_by_role("button", name="Give up my seat").click()
            lines = iter(bot.stdout.readline, "")
            assert "place 1 of 2" in next(line for line in lines if "rated" in line)
        finally:
            bot.terminate()

    assert (bot.returncode, ok(hobbyist.get("seeks/"))["results"]) == (0, [])
    eventually(lambda: ok(hobbyist.get(f"players/{name}/ratings/", seeks=True))["results"])
    page.goto(f"/players/{name}/")
    expect(page.locator("circle")).to_have_count(1)
