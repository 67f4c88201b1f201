"""The kit, the library and the commands that need no server."""

import io
import json
import subprocess
import sys
import zipfile
from importlib.resources import files

import psutil
import pytest

from games.rules import GAMES
from games.services.kits import starter_kit
from tests.support.api import eventually
from tests.support.bots import FIRST, write_files
from tests.support.kits import OWN_MODULES, unpacked
from tests.support.server import KORTBORD

DICE = """import random
def choose(view, legal_moves, rng, history, params):
    return rng.choice(legal_moves) if random.random() < params["odds"] else legal_moves[0]
"""
PROGRAM = """#!/usr/bin/env python3
import json, sys
for line in sys.stdin:
    print(json.loads(line)["legal_moves"][0], flush=True)
"""
HANGS = """import subprocess, sys
def choose(view, legal_moves, rng):
    subprocess.run([sys.executable, "-c", "import time; open('ran', 'w'); time.sleep(300)"])
"""


def as_exe(script, python):
    """A Windows program that runs a script, made as pip makes one for a package's command."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", script)
    launcher = (files("pip._vendor.distlib") / "t64.exe").read_bytes()
    return launcher + f'#!"{python}"\n'.encode() + packed.getvalue()


def processes_in(folder):
    return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)]


def on_linux(command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_kit_gives_linuxs_scores_with_no_packages(windows):
    kit = write_files(unpacked(starter_kit(GAMES["idiot"]), windows.folder), OWN_MODULES)
    play = ["-S", f"{kit.name}/play.py", "--matches", "6", "--seed", "1", "--show-lost"]

    output, _errors = windows.python(*play)

    scores, times = output.split("A move took")
    assert scores == on_linux([sys.executable, *play], windows.folder).split("A move took")[0]
    assert "legal moves: " in scores
    assert "failed" not in times


@pytest.mark.parametrize(("game", "deals"), [("lama", "fresh"), ("idiot", "duplicate")])
def test_a_seed_gives_linuxs_records(windows, game, deals):
    bots = {"dice.py": DICE, "lines.py": PROGRAM, "packed.zip": {"mine/bot.py": FIRST}}
    write_files(windows.folder / "bots", bots)
    write_files(windows.folder, {"random.py": "raise SystemExit('No worker may import this.')"})
    line = f"arena {game} bots/dice.py:odds=0.1 bots/lines.py bots/packed.zip learned --matches 4"
    line += f" --seed 1 --deals {deals} --jobs 2 --json --records"

    output, _errors = windows.kortbord(line, "windows.jsonl")
    on_linux([KORTBORD, *line.split(), "linux.jsonl"], windows.folder)

    assert json.loads(output)["faults"] == {}
    records = (windows.folder / "windows.jsonl").read_bytes()
    assert records == (windows.folder / "linux.jsonl").read_bytes()
    assert records.count(b"\n") == 4


def test_the_library_plays_programs_and_its_records_verify_and_replay(windows):
    script = """import json, pathlib, kortbord
bots = {
    "exe": pathlib.Path("compiled").absolute(),
    "batch": "run.bat",
    "函数": lambda view, legal_moves, rng: legal_moves[0],
}
result = kortbord.arena("lama", bots, 3, 1, {"round_limit": 2}, jobs=2, match_seconds=60)
print(result.faults)
json.dump(result.records, open("records.json", "w"))
"""
    programs = {
        "compiled/bot.exe": as_exe(PROGRAM, windows.python_path),
        "lines.py": PROGRAM,
        "run.bat": f'@"{windows.python_path}" lines.py\r\n',
    }
    write_files(windows.folder, programs | {"script.py": script, "first.py": FIRST})

    assert windows.python("script.py") == ("{}\n", "")
    assert windows.kortbord("verify records.json")[0].startswith("OK: 3 records")
    windows.kortbord("replay records.json --out site --player 函数 --bot first.py")
    assert "函数" in (windows.folder / "site/matches/3.html").read_text()


def test_quick_bots_play_many_matches_at_once(windows):
    write_files(windows.folder, {"a.py": FIRST, "b.py": FIRST})
    line = "arena lama a.py b.py --matches 100 --seed 1 --jobs 1 --json"
    on_windows = json.loads(windows.kortbord(line)[0])
    expected = json.loads(on_linux([KORTBORD, *line.split()], windows.folder))
    assert on_windows | {"timing": None} == expected | {"timing": None}


def test_a_bot_that_hangs_is_stopped(windows):
    write_files(windows.folder, {"bot/bot.py": HANGS})
    output, errors = windows.kortbord(
        "arena lama bot greedy --matches 2 --jobs 2 --json",
        KORTBORD_BOT_SECONDS="0.5",
    )
    assert json.loads(output)["faults"] == {"bot": 6}
    assert "did not answer within 0.5 s" in errors
    eventually(lambda: not processes_in(windows.folder / "bot"))


def test_a_bot_and_its_child_end_when_kortbord_is_killed(windows):
    folder = write_files(windows.folder / "bot", {"bot.py": HANGS})
    script = "import kortbord; kortbord.arena('lama', ['bot', 'greedy'])"
    with windows.start("-c", script) as process:
        try:
            eventually((folder / "ran").exists)
            assert len(processes_in(folder)) == 2
        finally:
            process.kill()
    eventually(lambda: not processes_in(folder))


def test_a_program_that_exits_is_described(windows):
    write_files(windows.folder, {"bad.py": "#!python\nraise SystemExit('No model for ' + '函数')"})
    _output, errors = windows.kortbord("arena lama bad.py greedy --jobs 1", status=1)
    assert "bad.py could not start. The bot exited with status 1." in errors
    assert "No model for" in errors


@pytest.mark.parametrize(
    "line", ["serve", "tournament run class.toml", "arena lama bot.py greedy --sandbox --jobs 1"]
)
def test_what_needs_linux_says_to_use_wsl(windows, line):
    write_files(windows.folder, {"bot.py": FIRST})
    (error,) = windows.kortbord(line, status=1)[1].splitlines()
    assert error.endswith("WSL.")
