"""A first session with the Kortbord installed beside this Python. check-install runs it."""

import io
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import httpx

KORTBORD = Path(sys.executable).with_name("kortbord")
PASSWORD = "only for this check"
TOURNAMENT = """
name = "Install check"
game = "lama"
format = "round_robin"
seats = 2
entrants = ["first.py", "greedy", "careful"]
"""


def kortbord(*arguments):
    command = [KORTBORD, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300).stdout


def run_a_tournament():
    Path("cup.toml").write_text(TOURNAMENT)
    Path("first.py").write_text(
        "def choose(view, legal_moves, rng):\n    return rng.choice(legal_moves)\n"
    )
    results = json.loads(kortbord("tournament", "run", "cup.toml", "--out", "out", "--json"))
    assert [row["matches"] for row in results["standings"]] == [4, 4, 4], results
    for line in Path("out/export.jsonl").read_text().splitlines()[1:]:
        assert not json.loads(line)["forced"], "The bot file failed to move."
    kortbord("verify", "out/export.jsonl")
    kortbord("replay", "out/export.jsonl", "--out", "site")
    assert "importmap" in Path("site/static/modules.js").read_text()


def play_in_the_sandbox():
    Path("Bot.java").write_text((Path(__file__).parents[1] / "examples/Bot.java").read_text())
    Path("second.py").write_text("import kortbord, numpy\n" + Path("first.py").read_text())
    line = "arena idiot second.py Bot.java --sandbox --matches 2 --jobs 1 --json"
    assert json.loads(kortbord(*line.split()))["faults"] == {}


def use_the_weights():
    """Without them `learned` would play as `careful` does, and so draw level on every deal."""
    for game in ("lama", "idiot"):
        line = f"arena {game} learned careful --matches 200 --deals duplicate --seed 1 --json"
        best, other = json.loads(kortbord(*line.split()))["standings"]
        assert (best["player"], best["score"] > other["score"]) == ("learned", True), game


@contextmanager
def serving():
    command = [KORTBORD, "serve", "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr:
                sys.stderr.write(line)
                if announced := re.search(r"is serving at (\S+)", line):
                    break
            else:
                sys.exit("The server did not start.")
            Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield announced[1]
        finally:
            server.terminate()
            server.wait(60)


def sign_in(browser):
    form = browser.get("/admin/").raise_for_status()
    fields = {"username": "admin", "password": PASSWORD, "next": "/admin/"}
    fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    landed = browser.post(form.url, data=fields).raise_for_status()
    assert landed.url.path == "/admin/", landed.text


def fetch_with_static_files(browser, path):
    page = browser.get(path).raise_for_status()
    files = set(re.findall(r"""(?:href|src)=["'](/static/[^"']+)""", page.text))
    assert files, f"{path} links to no static file."
    for file in files:
        assert browser.get(file).raise_for_status().content, file


def play_the_kit(browser):
    ZipFile(io.BytesIO(browser.get("/api/v1/games/lama/kit.zip").content)).extractall()
    assert "## View" in Path("lama-kit/README.md").read_text(), "The rules were not installed."
    subprocess.run([sys.executable, "-S", "lama-kit/play.py", "--matches", "2"], check=True)


assert not any(map(find_spec, ["pytest", "mypy", "ruff"])), "Development tools were installed."
assert not any(map(find_spec, ["gymnasium", "pettingzoo", "torch"])), "Extras were installed."
run_a_tournament()
play_in_the_sandbox()
use_the_weights()
kortbord("account", "create", "admin", "--admin", "--password", PASSWORD)
with (
    serving() as url,
    httpx.Client(base_url=url, follow_redirects=True, timeout=60, trust_env=False) as browser,
):
    play_the_kit(browser)
    sign_in(browser)
    for path in ("/admin/", "/", "/api/docs/"):
        fetch_with_static_files(browser, path)
