"""Passwords, keys and the guide."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.journeys.conftest import PASSWORD
from tests.support.api import ok, refused
from tests.support.browser import PHONE, fits, is_on_screen
from tests.support.kits import unpacked
from tests.support.server import KORTBORD

pytest_plugins = ["tests.support.browser"]


def set_password(page, password):
    page.locator("[name=password]").fill(password)
    page.get_by_label("The password again").fill(password)
    page.get_by_role("button", name="Set the password").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Your new password is set")


def use_the_key_pages(page, api):
    page.get_by_label("Name", exact=True).fill(name := f"bot-{os.urandom(4).hex()}")
    page.get_by_role("button", name="Create the player").dblclick()
    first = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_text(first)
    ok(api.using(first).get("turns/"))

    page.get_by_role("link", name="Your account").click()
    page.get_by_text(f"Settings of {name}").click()
    expect(page.get_by_role("listitem").filter(has_text=name)).to_contain_text("last used")
    page.get_by_role("link", name="Replace").click()
    ok(api.using(first).get("turns/"))
    page.get_by_role("button", name="Replace").dblclick()
    second = page.locator(".secret").inner_text()
    page.reload()
    refused(api.using(first).get("turns/"), 401, "bad_key")
    ok(api.using(second).get("turns/"))

    page.get_by_role("link", name="Your account").click()
    page.get_by_label("What is the new key for?").fill("<b>laptop</b>")
    page.get_by_role("button", name="New key").dblclick()
    third = page.locator(".secret").inner_text()
    page.go_back()
    page.reload()
    page.get_by_role("link", name="Revoke <b>laptop</b>").click()
    page.get_by_role("button", name="Revoke").dblclick()
    expect(page.get_by_role("status")).to_have_text(
        "You have revoked the account key <b>laptop</b>."
    )
    refused(api.using(third).get("keys/"), 401, "bad_key")


def test_the_key_pages_on_a_phone(somebody, server):
    page = somebody("/account/", viewport=PHONE)
    page.get_by_label("Name", exact=True).fill("greedy")
    page.get_by_role("button", name="Create the player").click()
    expect(page.get_by_text("already a player named")).to_be_in_viewport()
    assert is_on_screen(page.get_by_text("already a player named"))
    use_the_key_pages(page, server.api)


def test_the_fields_for_a_hosted_bot_are_shown_only_on_request(somebody):
    page = somebody("/account/", viewport=PHONE)
    bot, parameters = page.get_by_label("Hosted bot"), page.get_by_label("The bot's parameters")
    expect(bot).to_be_hidden()
    expect(parameters).to_be_hidden()

    page.get_by_label("Name", exact=True).fill(page.name)
    page.get_by_text("Let a built-in bot play it").click()
    bot.fill("search")
    parameters.fill("[5]")
    page.get_by_role("button", name="Create the player").click()
    expect(page.get_by_text("Must be a JSON object")).to_be_in_viewport()
    parameters.fill('{"simulations": 5}')
    page.get_by_role("button", name="Create the player").click()

    expect(page.get_by_role("link", name=page.name, exact=True)).to_have_count(2)
    assert ok(page.api.get(f"players/{page.name}/"))["params"] == {"simulations": 5}


def test_changing_a_password_and_getting_back_in(somebody, server, visit):
    page = somebody("/account/")
    page.get_by_role("link", name="Change your password").click()
    page.get_by_label("Your present password").fill(PASSWORD)
    set_password(page, "one to forget")

    link = server.run("account", "reset", page.name, "--url", server.url).stdout.strip()
    set_password(visit(link), PASSWORD)

    page.get_by_role("button", name="New key").click()
    expect(page.get_by_role("status")).to_have_text("Your session had ended, so nothing was done.")
    page.sign_in()
    expect(page).to_have_url(re.compile("/account/$"))
    visit.expected.append("status of 404")
    expect(visit(link).get_by_role("heading")).to_have_text("This link does not work")


def test_an_old_tabs_poll_leaves_a_newer_session_alone(somebody, server, new_player):
    page = somebody()
    mover = new_player()
    match = server.organiser.new_match(mover.name, "greedy")
    ended = {"name": "sessionid", "value": "a" * 32, "url": server.url}
    page.context.add_cookies([ended])
    old = page.context.new_page()
    with old.expect_request("**wait=25"):
        old.goto(f"/matches/{match['id']}/")
    page.goto("/sign-in/")
    page.sign_in()

    ok(mover.move(mover.match(match), "draw"))

    expect(old.locator("#log li").last).to_contain_text("drew a card")
    page.goto("/account/")
    expect(page.get_by_role("heading", level=1)).to_have_text(page.name)


def test_a_visitor_downloads_the_kit_from_the_guide(visit, tmp_path):
    page = visit("/guide/", viewport=PHONE)
    assert fits(page)
    with page.expect_download() as started:
        page.get_by_role("link", name="Idiot", exact=True).and_(page.locator("article a")).click()

    assert started.value.suggested_filename == "idiot-kit.zip"
    kit = unpacked(started.value.path().read_bytes(), tmp_path)
    assert "game='idiot'" in (kit / "play.py").read_text()


@pytest.mark.usefixtures("sandbox")
def test_the_guides_commands_work_and_leave_a_game_in_the_browser_alone(somebody, server, tmp_path):
    table = somebody()
    table.get_by_role("button", name="Play LAMA").click()
    expect(table.locator("#commentary")).to_contain_text("Your turn")
    (own_game,) = ok(table.api.get("turns/"))["turns"]
    page, name, api = table.context.new_page(), table.name, table.api
    page.goto("/api/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".modal-ux input").fill(api.key)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).click()
    page.goto(page.get_by_role("link", name="The guide").get_attribute("href"))
    text = {pre.get_attribute("id"): pre.text_content() for pre in page.locator("pre[id]").all()}
    (tmp_path / "bot.py").write_text(text["bot"])
    (tmp_path / "client.py").write_text(text["client"])
    again = text["create"].splitlines()[-1]
    offline = text["arena"].replace("careful", "careful --matches 4") + " --out site"
    script = [text["submit"], text["create"], text["connect"], again, text["run-client"], offline]
    path = f"{KORTBORD.parent}{os.pathsep}{os.environ['PATH']}"

    run = subprocess.run(
        ["bash", "-ec", "\n".join(script)],
        env=server.env | {"PATH": path, "KORTBORD_KEY": api.key, "no_proxy": "*"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=240,
    )

    assert run.returncode == 0, run.stderr
    assert "account key" not in run.stderr
    assert [match["status"] for match in api.matches(player=f"{name}-bot")] == ["finished"] * 2
    assert ok(api.get(f"players/{name}-upload/"))["version"] == 1
    assert api.match(own_game)["turn"] == own_game["turn"]
    table.get_by_role("button", name="Draw a card").click()
    expect(table.locator("#log")).to_contain_text(f"{name} drew a card")


def test_connect_with_an_account_key_names_the_players_that_it_plays(server):
    api = server.account(name := f"a{os.urandom(4).hex()}")
    api.new_player(f"{name}-hosted", bot="greedy")
    for suffix in ("bot", "person"):
        api.new_player(f"{name}-{suffix}")
    api.new_match(f"{name}-bot", "greedy", options={"round_limit": 1})

    run = server.run("connect", "greedy", "--matches=1", f"--url={server.url}", f"--key={api.key}")

    assert f"They are: {name}-bot, {name}-person. " in run.stderr
