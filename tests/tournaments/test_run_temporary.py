"""`tournament run` as its own process, with a server of its own."""

import json
import os
import re
import subprocess
import sys
from subprocess import PIPE

import httpx
import pytest

from tests.support.server import KORTBORD

CLASS = """
name = "Class"
game = "lama"
format = "round_robin"
seats = 2
rotations = 3
seed = "Term"
entrants = ["class/*/bot.py", "random", "search:simulations=2"]
options = { target_score = 8 }
"""
FILES = {
    "class.toml": CLASS,
    "class/Ada/bot.py": "from config import choose",
    "class/Ada/config.py": (
        "assert open('notes.txt').read() == 'mine'\n"
        "def choose(view, legal_moves, rng): return rng.choice(legal_moves)"
    ),
    "class/Ada/notes.txt": "mine",
    "class/raises/bot.py": "def choose(view, legal_moves, rng): return 1 / 0",
    "class/typo/bot.py": "def choose(:",
    "config.py": "raise SystemExit('A stray config.py was imported.')",
}


@pytest.fixture
def launch(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "tmp").mkdir()
    env = os.environ | {
        "TMPDIR": str(tmp_path / "tmp"),
        "KORTBORD_HOME": str(tmp_path / "home"),
        "KORTBORD_BOT_SECONDS": "60",
        "DATABASE_URL": "not for this server",
        "REDIS_URL": "nor this",
    }
    started = []

    def launch(*arguments):
        command = [KORTBORD, "tournament", "run", *arguments]
        options = {"cwd": tmp_path, "env": env, "stdout": PIPE, "stderr": PIPE, "text": True}
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield launch
    for process in started:
        process.terminate()
        process.communicate(timeout=60)
    assert not list((tmp_path / "tmp").iterdir())
    assert not (tmp_path / "home").exists()


@pytest.mark.slow
def test_a_class_gets_the_same_standings_from_one_worker_and_from_three(launch, tmp_path):
    runs = [launch("class.toml", "--json", "--workers", n, "--out", f"out/{n}") for n in "13"]
    (alone, said), (together, _) = (run.communicate(timeout=300) for run in runs)

    assert [run.returncode for run in runs] == [0, 0], said
    rows = json.loads(alone)["standings"]
    assert rows == json.loads(together)["standings"]
    assert {row["entrant"]: row["matches"] for row in rows} == dict.fromkeys(
        ["class/Ada/bot.py", "class/raises/bot.py", "random", "search:simulations=2"], 18
    )
    assert re.search(r"(?s)Leaving out class/typo/bot.py.*SyntaxError", said)
    assert re.findall(r"(\S+) had its move forced", said) == ["class/raises/bot.py"]
    assert "ZeroDivisionError" in said

    out = tmp_path / "out/1"
    assert (out / "standings.json").read_text() == alone
    assert "class-ada-bot" in (out / "standings.csv").read_text()
    verified = subprocess.run([KORTBORD, "verify", out / "export.jsonl"], capture_output=True)
    assert verified.returncode == 0, verified.stderr


@pytest.mark.slow
def test_a_run_that_is_stopped_saves_what_was_played_and_takes_its_server_with_it(launch, tmp_path):
    (tmp_path / "long.toml").write_text(CLASS.replace("rotations = 3", "rotations = 5000"))
    run = launch("long.toml", "--workers", "1", "--out", "out", "--json")
    page = next(line for line in run.stderr if " is at " in line).split()[-1]
    next(line for line in run.stderr if re.fullmatch(r"Playing: [1-9]\d* of 60000 matches\n", line))

    run.terminate()

    summary = json.loads(run.communicate(timeout=120)[0])
    played = summary["tournament"]["progress"]["finished"]
    assert (run.returncode, played > 0) == (1, True)
    assert sum(row["matches"] for row in summary["standings"]) == 2 * played
    verified = subprocess.check_output(
        [KORTBORD, "verify", tmp_path / "out/export.jsonl"], text=True
    )
    assert f"OK: {played} records" in verified
    with pytest.raises(httpx.ConnectError):
        httpx.get(page, trust_env=False)


def test_a_folder_that_cannot_be_written_is_found_before_play(launch):
    run = launch("class.toml", "--out", "class.toml/results")
    _, said = run.communicate(timeout=120)

    assert run.returncode == 1
    assert said.endswith("cannot be saved in class.toml/results: Not a directory.\n")
    assert "temporary server" not in said


def test_the_command_loads_no_django():
    check = "import sys, tournaments.cli.run; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
