"""The matches that a bot must play to pass its check."""

import pytest

from games.arena import trial
from games.arena.trial import try_out
from games.rules import GAMES
from tests.support.bots import FIRST, LoneBot, write_files


def tried(folder, files, **details):
    with LoneBot(write_files(folder, files)) as bot:
        return try_out(bot, GAMES["lama"], 2, {}, **details)


def test_a_slow_start_hides_no_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "ENOUGH_SECONDS", 0.1)
    result = tried(tmp_path, {"bot": "#!/bin/sh\nsleep 0.2; read r; echo quit; read r; exit 3\n"})
    assert result.moves == 2
    assert "exited with status 3" in result.fault


def test_a_slow_bot_makes_the_least_number_of_moves(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "ENOUGH_SECONDS", 0)
    assert tried(tmp_path, {"bot.py": FIRST}) == trial.Trial(None, trial.ENOUGH_MOVES)


def test_a_check_runs_under_the_bank(tmp_path):
    sleeper = "import time\n" + FIRST.replace("return", "time.sleep(10); return")
    assert "time bank" in tried(tmp_path, {"bot.py": sleeper}, match_seconds=0.1).fault


@pytest.mark.parametrize(
    ("files", "program"),
    [({"bot.js": ""}, "node"), ({"Bot.java": ""}, "java"), ({"bot": "#!/usr/bin/env cobol\n"}, "")],
)
def test_a_missing_runtime_is_named(tmp_path, monkeypatch, files, program):
    monkeypatch.setenv("PATH", "")
    result = tried(tmp_path, files)
    assert (result.missing_runtime, "not on the PATH" in result.fault) == (program, True)
