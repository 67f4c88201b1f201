"""The matches that a bot must play to pass its check."""

import pytest

from games.arena import trial
from games.arena.trial import try_out
from games.bots.bot import SeatContext, ask
from games.rules import GAMES
from tests.support.bots import FIRST, TURN, LoneBot, write_files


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
    result = tried(tmp_path, {"bot.py": FIRST})
    assert (result.fault, result.moves) == (None, trial.ENOUGH_MOVES)
    assert result.timing.moves == result.moves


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


def test_loading_is_no_part_of_a_moves_time(tmp_path):
    source = "import time\ntime.sleep(0.1)\n" + FIRST
    with LoneBot(write_files(tmp_path, {"bot.py": source})) as bot:
        ask(bot, *TURN, context := SeatContext())
    assert context.loading_seconds >= 0.1
    assert context.move_times == [pytest.approx(context.seconds - context.loading_seconds)]
