"""A course platform's export, taken to standings and a site by the manual's own commands."""

import csv
import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.bots import FIRST, NODE_FIRST, needs, write_files
from tests.support.browser import ErrorCollector
from tests.support.server import KORTBORD, ROOT

pytest_plugins = ["tests.support.browser"]
pytestmark = [needs("node"), needs("javac")]

RANDOM = "choose = lambda view, legal_moves, rng: rng.choice(legal_moves)"
WORKING = {
    **{f"Student {n}_10{n}_assignsubmission_file/bot.py": FIRST for n in range(17)},
    "Søren Ærø/Final Version.py": RANDOM,
    "Łucja Wójcik/bot.zip": {"bot/main.py": "from plan import choose", "bot/plan.py": RANDOM},
    "Дарья Щукина.zip": {"bot.js": NODE_FIRST, "__MACOSX/._bot.js": ""},
    "李明/index.js": NODE_FIRST,
    "Nguyễn Văn An/src/Bot.java": (ROOT / "examples/Bot.java").read_text(),
    'O\'Brien, "Pat"/bot.py': (ROOT / "examples/remembering.py").read_text(),
    "Raises Error/bot.py": "choose = lambda view, legal, rng: open(RIVAL) and legal[0]",
}
BROKEN = {
    "Typo/bot.py": ("def choose(:", "SyntaxError"),
    "Two Files/a.py": (FIRST, "a.py, b.py"),
    "Wrote C/bot.c": ("", "must be built first"),
    "Only Report/report.pdf": ("", "It has: report.pdf"),
    "Cut Short.zip": ("PK", "not a zip"),
    "Node Typo/bot.js": ("function (", "SyntaxError"),
}


def label(name):
    return f"handins/{name.split('/')[0]}"


@pytest.fixture(scope="module")
def course(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    broken = {name: content for name, (content, _) in BROKEN.items()}
    write_files(folder / "handins", WORKING | broken | {"Two Files/b.py": FIRST, ".DS_Store": ""})
    with (folder / "handins/Raises Error/bot.py").open("a") as spy:  # if it is in the sandbox
        spy.write(f"\nRIVAL = {str(folder / 'handins/Typo/bot.py')!r}")
    manual = (
        (ROOT / "docs/reference/tournament-files.md")
        .read_text()
        .partition("## A class's hand-ins")[2]
    )
    settings = re.search(r"(?s)```toml\n(.*?)```", manual)[1]
    quick = re.sub(r"rotations = \d+", "rotations = 1", settings) + "options = {round_limit = 1}"
    (folder / "class.toml").write_text(quick)
    env = os.environ | {"PATH": f"{KORTBORD.parent}:{os.environ['PATH']}"}
    env["KORTBORD_BOT_SECONDS"] = "60"
    runs = [
        subprocess.run(line, shell=True, cwd=folder, env=env, capture_output=True, text=True)
        for line in re.search(r"(?s)```sh\n(.*?)```", manual)[1].splitlines()
    ]
    assert [run.returncode for run in runs] == [1, 0, 0], [run.stderr for run in runs]
    return folder, runs


def test_the_check_names_those_that_would_not_play(course):
    failed = re.findall(r"(?m)^FAILED (.*)", course[1][0].stdout)
    assert set(failed) == set(map(label, [*BROKEN, "Raises Error"]))


def test_every_hand_in_has_a_row(course):
    sheet = course[0] / "results/results.csv"
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbfentrant,rank,player,")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["entrant"]: row for row in csv.DictReader(file)}
    assert rows.keys() == {"greedy", *map(label, WORKING | BROKEN)}
    assert len(rows) == 31
    for name, (_, reason) in BROKEN.items():
        assert (rows[label(name)]["rank"], reason in rows[label(name)]["left_out"]) == ("", True)
    for name in WORKING:
        row = rows[label(name)]
        assert (row["matches"], row["forced_moves"] == "0") == ("48", "Raises" not in name)
    assert (course[0] / "results/standings.csv").read_bytes().startswith(b"rank,player,")


@pytest.mark.parametrize("width", [1280, 360])
def test_a_lost_match_is_stepped_through_from_disk(course, browser, width):
    site, context = (
        course[0] / "site",
        browser.new_context(viewport={"width": width, "height": 720}),
    )
    (watch := ErrorCollector(site.as_uri())).attach(context)
    page = context.new_page()
    page.goto((site / "index.html").as_uri())
    page.get_by_role("row", name="Søren Ærø").get_by_role("link").click()
    page.locator("#lost").get_by_role("link", name="Replay").first.click()

    expect(page.locator("#table")).to_have_attribute("data-turn", "0")
    page.get_by_role("button", name="Next move").dblclick()
    expect(page.locator("#log li")).to_have_count(2)
    page.wait_for_url("**move=2")
    page.reload()
    expect(page.locator("#table")).to_have_attribute("data-turn", "2")
    page.locator("#slider").press("End")
    expect(page.get_by_role("group", name="handins-soren-aero")).to_contain_text("2nd")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.go_back()
    expect(page.get_by_role("heading", name="handins-soren-aero")).to_be_visible()
    context.close()
    assert watch.faults == []
