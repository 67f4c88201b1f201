"""The example that wraps OpenSpiel's connect_four, against OpenSpiel itself."""

import json
import os
import subprocess
import sys
from collections import Counter
from importlib import import_module
from random import Random

import pytest

import kortbord
from tests.own_games.conftest import registry  # noqa: F401 (a fixture)
from tests.support.server import KORTBORD, ROOT

GAME = ROOT / "examples/games/connect_four.py"
PLACES = {(1, -1): [1, 2], (-1, 1): [2, 1], (0, 0): [1, 1]}


@pytest.fixture(scope="module")
def open_spiel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open-spiel")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*pip, "open-spiel"], check=True)
    return folder


def test_it_agrees_with_open_spiel_on_1000_random_matches(open_spiel, monkeypatch):
    monkeypatch.syspath_prepend(open_spiel)
    spiel_game, rng = import_module("pyspiel").load_game("connect_four"), Random(1)
    outcomes = Counter()
    for _ in range(1000):
        theirs, ours = spiel_game.new_initial_state(), kortbord.new_match(GAME)
        while not theirs.is_terminal():
            assert ours.to_move == theirs.current_player()
            assert ours.legal_moves() == [str(action + 1) for action in theirs.legal_actions()]
            theirs.apply_action(action := rng.choice(theirs.legal_actions()))
            ours.play(str(action + 1))
            assert ours.view(None)["board"] == str(theirs).split()
        outcomes[returns := tuple(theirs.returns())] += 1
        assert ours.result() == {"places": PLACES[returns], "scores": None, "reason": "completed"}
    assert outcomes.keys() == PLACES.keys()


def test_it_passes_the_check_and_a_sandboxed_bot_simulates_it(open_spiel, sandbox, tmp_path):
    (tmp_path / "bot.py").write_text("import kortbord\nchoose = kortbord.bot('search').__call__\n")
    env = os.environ | dict.fromkeys(["PYTHONPATH", "KORTBORD_SANDBOX_PACKAGES"], str(open_spiel))
    arena = ["arena", GAME, tmp_path / "bot.py", "greedy", "--sandbox", "--matches=4", "--seed=1"]

    subprocess.run([KORTBORD, "check-game", GAME], env=env, check=True)
    played = json.loads(subprocess.check_output([KORTBORD, *arena, "--json"], env=env))

    assert (played["faults"], played["standings"][1]["player"]) == ({}, "greedy")
