"""`kortbord train`, which needs torch: `make training`."""

import json
import shlex
import signal
import subprocess
import sys

import numpy as np
import pytest
import torch

import kortbord
from games.bots.house.network import Network
from games.learning import training
from games.rules import GAMES
from tests.own_games.sources import WHIST

COMMAND = [sys.executable, "-c", "from config.cli import main; main()"]


def run(line, folder):
    command = [*COMMAND, *shlex.split(line)]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def report_in(folder):
    return json.loads((folder / "training.json").read_text())


def test_it_learns_and_leaves_a_bot_that_plays(tmp_path):
    said = run("train lama mine --seats 2 --updates 25 --matches 100", tmp_path)

    curve = report_in(tmp_path / "mine")["curve"]
    assert (len(curve), curve[-1]["update"]) == (10, 25)
    assert all(f"{point['score']:.3f}" in said for point in curve)
    trial = said.split("Try it: kortbord ")[1]
    assert json.loads(run(f"{trial} --matches 2 --json", tmp_path))["faults"] == {}
    best = kortbord.arena("lama", {"mine": tmp_path / "mine", "greedy": "greedy"}, 300, "a")
    assert (best.standings[0]["player"], best.standings[0]["low"] > 0.5) == ("mine", True)


@pytest.mark.parametrize("game", GAMES)
def test_the_recorded_command_trains_the_same_bot(game, tmp_path):
    run(f"train {game} first/mine --updates 1 --seed 5 --matches 12", tmp_path)
    again = report_in(tmp_path / "first/mine")["command"].removeprefix("kortbord ")
    run(f"{again} --matches 12", tmp_path)

    first, second = (np.load(tmp_path / each / "weights.npz") for each in ("first/mine", "mine"))
    assert all(np.array_equal(first[name], second[name]) for name in first.files)


def test_a_game_from_a_file_trains_and_can_then_bring_its_weights(tmp_path):
    (game := tmp_path / "whist.py").write_text(WHIST.read_text())
    run("train whist.py mine --seats 2 --updates 8 --matches 12", tmp_path)
    (tmp_path / "weights.npz").write_bytes((tmp_path / "mine/weights.npz").read_bytes())
    weights = "weights=__import__('pathlib').Path(__file__).with_name('weights.npz'), encoding="
    game.write_text(WHIST.read_text().replace("encoding=", weights))

    assert "learned." in run("check-game whist.py --matches 6", tmp_path)
    duel = "arena whist.py {} --matches 400 --deals duplicate --seed 1 --json"
    same, better = (
        json.loads(run(duel.format(b), tmp_path)) for b in ("mine learned", "mine random")
    )
    assert (same["faults"], same["standings"][0]["score"]) == ({}, 0.5)
    assert (better["standings"][0]["player"], better["standings"][0]["low"] > 0.5) == ("mine", True)


def test_ctrl_c_leaves_the_bot_of_the_last_point(tmp_path):
    command = [*COMMAND, *shlex.split("train idiot mine --updates 20 --matches 12")]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        for _line in ("heading", "first point"):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)

    assert process.returncode != 0
    assert report_in(tmp_path / "mine")["curve"][-1]["update"] < 20
    assert kortbord.arena("idiot", [tmp_path / "mine", "greedy"], 2, "a").faults == {}


def test_whole_numbers_give_what_the_floats_gave():
    torch.manual_seed(0)
    encoding, match = GAMES["lama"].encoding, kortbord.new_match("lama", seed="example")
    floats = training.new_network(len(encoding.limits), encoding.learnt + 1)
    network = Network.rounded(encoding, training.layers_of(floats))

    preferences, outlook = network.evaluate(match.view(0), encoding.moves, [])

    expected = floats(torch.from_numpy(kortbord.encode(match.view(0), []))).tolist()
    assert [*preferences.values(), outlook] == pytest.approx(expected, abs=0.002)


def test_a_move_is_judged_by_its_own_seats_next_turn_or_score():
    prospects = np.array([[0.5], [0.4], [0.7], [0.5]], np.float32)
    movers, endings = [[0], [1], [0], [0]], [{}, {}, {0: [1.0, 0.0]}, {}]

    gains = training.advantages(prospects, movers, endings, seats=2).flatten()

    assert gains[:3] == pytest.approx([0.2 + training.GAE_LAMBDA * 0.3, -0.4, 0.3])
    assert np.isnan(gains[3])  # It opened a new match, and nothing has followed yet.
