"""A game from outside the checkout, from `check-game` to `verify`, with the installed wheel."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import Class
from tests.own_games.sources import SIMULATING_BOT, WHIST
from tests.support.api import eventually
from tests.support.bots import write_files
from tests.support.browser import PHONE, fits, is_on_screen, sign_in
from tests.support.kits import unpacked
from tests.support.server import KORTBORD, Server

pytest_plugins = ["tests.support.browser"]

PASSWORD = "a long passphrase"
PYTHON = KORTBORD.with_name("python")
DISTRIBUTION = """
[project]
name = "course-games"
version = "1"
entry-points."kortbord.games".whist = "course_games.whist"

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


@pytest.fixture(params=["folder", "entry point"])
def server(request, tmp_path, sandbox):
    settings = {"KORTBORD_UPLOADS": "true"}
    if request.param == "folder":
        folder = write_files(tmp_path / "own", {"whist.py": WHIST.read_text()})
        settings["KORTBORD_GAMES_DIR"] = str(folder)
    else:
        files = {"pyproject.toml": DISTRIBUTION, "course_games/__init__.py": ""}
        source = write_files(tmp_path / "own", files | {"course_games/whist.py": WHIST.read_text()})
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", source], check=True)
    with Server(tmp_path, **settings) as server:
        yield server.start()
    if request.param == "entry point":
        subprocess.run([PYTHON, "-m", "pip", "uninstall", "-qy", "course-games"], check=True)


def test_from_the_check_to_a_verified_final(server, visit, tmp_path):
    assert server.run("check-game", "whist", "--matches", 20).stdout.startswith("OK")
    teacher = server.account("teacher", "--organiser")
    course = Class(teacher, game="whist", seats=3, options={"hand_size": 4})

    kit = unpacked(teacher.get(course.path("kit.zip")).content, tmp_path / "kit")
    write_files(kit, {"bot.py": SIMULATING_BOT})
    played = subprocess.check_output([PYTHON, "-S", kit / "play.py", "--matches=3"], text=True)
    assert "bot.py in Mini whist with 3 seats" in played
    assert "failed" not in played

    course.join(server.account("ada", "--password", PASSWORD), "ada", SIMULATING_BOT)
    eventually(lambda: course.lines().get("ada", {}).get("matches"))
    assert set(course.lines()) == {"ada", "random", "greedy", "careful", "search"}

    play_against_the_upload(visit("/sign-in/?next=/games/whist/play/", viewport=PHONE))

    course.close()
    eventually(lambda: course.now()["status"] == "finished")
    final = course.final()
    (tmp_path / "final").write_text(teacher.get(f"tournaments/{final['id']}/export.jsonl").text)
    assert server.run("verify", "final").stdout.startswith("OK: 6 records")
    assert {row["forced_moves"] for row in teacher.standings(final)} == {0}


def play_against_the_upload(page):
    sign_in(page, "ada", PASSWORD)
    page.get_by_label("Name your player").fill("ada-in-person")
    page.get_by_label("Against").select_option("ada")
    page.get_by_role("button", name="Play Mini whist").click()
    for cards_left in range(6, 0, -1):
        move = page.locator("#table button[data-move]:enabled").first
        expect(move).to_be_visible()
        expect(page.locator(".centre")).to_contain_text(
            re.compile(rf"Hand of seat 0:( \w\d){{{cards_left}}}$")
        )
        assert (fits(page), is_on_screen(move)) == (True, True)
        move.click()
    expect(page.locator("#slider")).to_be_visible()
    expect(page.locator("#commentary")).to_contain_text(re.compile("wins|share the win"))
    page.locator("#slider").fill("0")
    for seat in (0, 1):
        expect(page.locator(f"[data-seat='{seat}']")).to_contain_text(f"Hand of seat {seat}:")
