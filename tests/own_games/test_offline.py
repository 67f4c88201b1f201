"""A game from a file in the library, the arena, the sandbox, the kit and the commands."""

import json
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test

import kortbord
from games.bots.house.network import Network
from games.rules import find_game
from games.services.kits import starter_kit
from tests.own_games.sources import RAISES_ON_THREE, SIMULATING_BOT, WHIST, changed, with_fields
from tests.support.bots import needs, write_files
from tests.support.kits import unpacked
from tests.support.server import KORTBORD


def command(folder, line):
    return subprocess.run([KORTBORD, *line.split()], cwd=folder, capture_output=True, text=True)


def test_a_game_with_only_the_required_fields_plays(game_file):
    match = kortbord.new_match(game_file())

    assert match.play(" take   3 ") == {"turn": 0, "seat": 0, "move": "take 3", "forced": False}
    with pytest.raises(kortbord.IllegalMove, match="Legal moves: take 1, take 2, take 3"):
        match.play("3 take")
    match = pickle.loads(pickle.dumps(match))
    match.play("take 3"), match.play("take 1")
    assert match.result() == {"places": [1, 2], "scores": None, "reason": "completed"}
    with pytest.raises(kortbord.BadSeatCount, match="Nim takes 2 seats, not 3"):
        kortbord.new_match("nim", 3)


def test_a_notation_keeps_the_order_of_a_moves_words():
    notation = kortbord.Notation(verbs=("move",), cards=("e2", "e4"))

    assert notation.normalise("Move E4  e2") == "move e4 e2"


@pytest.mark.parametrize("bot", ["careful", "search:simulations=9", "learned"])
def test_a_house_bot_that_would_only_repeat_greedy_is_refused(game_file, bot):
    with pytest.raises(kortbord.BadBot, match=r"does not play Nim.* These do: random, greedy\."):
        kortbord.arena(game_file(), [bot, "greedy"], 2)


def test_search_without_a_strategy_beats_random(game_file):
    can_guess = with_fields("imagine=lambda view, rng: State(list(view['heap']), view['seat'])")
    file = game_file(can_guess | {"[state.winner]": "[state.winner or 0]"})

    best, _ = kortbord.arena(file, ["search", "random"], 40, seed=1).standings

    assert (best["player"], best["low"] > 0.6) == ("search", True)


def test_an_error_in_the_game_stops_its_match_as_a_tie_and_is_no_bots_fault(game_file):
    with pytest.warns(RuntimeWarning, match=r"raised KeyError in apply \(game.py, line 22\)"):
        played = kortbord.arena(game_file(RAISES_ON_THREE), ["random", "greedy"], 20, seed=1)

    stopped = [record for record in played.records if "take 3" in record["moves"]]
    assert 0 < played.game_errors == len(stopped) < 20
    assert {json.dumps(record["result"]) for record in stopped} == {
        '{"places": [1, 1], "scores": null, "reason": "game_error"}'
    }
    assert played.faults == {}
    assert not any(record["forced"] or record["forfeits"] for record in played.records)


@pytest.mark.parametrize("strategy", ["1 / 0", "'take 9'"])
def test_a_broken_strategy_is_logged_and_is_not_carefuls_fault(game_file, caplog, strategy):
    file = game_file(with_fields(f"strategy=lambda view, legal: {strategy}"))

    played = kortbord.arena(file, ["careful", "greedy"], 4)

    assert (played.faults, len(caplog.messages)) == ({}, 1)
    assert "A house bot plays the first legal move in nim" in caplog.text


@pytest.mark.parametrize("flag", ["", "--sandbox"])
@pytest.mark.slow
def test_a_bot_file_simulates_it_and_its_records_verify(tmp_path, request, flag):
    if flag:
        request.getfixturevalue("sandbox")
    # The bot has a module with the name of the game's file.
    files = {"whist.py": WHIST.read_text(), "bot/bot.py": SIMULATING_BOT, "bot/whist.py": "1 / 0"}
    write_files(tmp_path, files)

    played = command(tmp_path, f"arena whist.py bot greedy --matches 2 --records r --json {flag}")

    assert json.loads(played.stdout)["faults"] == {}, played.stderr
    assert (
        "needs version 1 of the game whist, which is missing"
        in command(tmp_path, "verify r").stderr
    )
    assert command(tmp_path, "verify r --game whist.py").stdout.startswith("OK: 2 records")


@needs("node")
def test_a_program_may_answer_any_text_and_print_other_lines(game_file, tmp_path):
    program = """require("readline").createInterface({ input: process.stdin })
    .on("line", (line) => {
      console.log("thinking");
      console.log(JSON.stringify(JSON.parse(line).legal_moves.at(-1)));
    });"""
    file = game_file({'f"take {n}"': """f'{{"♠": {n}'"""})

    played = kortbord.arena(file, [write_files(tmp_path, {"b.js": program}) / "b.js", "greedy"], 2)

    assert (played.faults, played.records[0]["moves"][0]) == ({}, '{"♠": 3')


def test_the_kit_has_the_game_its_rules_and_its_weights(tmp_path):
    weights = "weights=__import__('pathlib').Path(__file__).with_name('weights.npz'),"
    source = changed(WHIST.read_text(), {"encoding=ENCODING,": f"encoding=ENCODING, {weights}"})
    folder = write_files(tmp_path / "game", {"whist.py": source, "secret.py": ""})
    encoding = find_game(WHIST).encoding
    layer = np.random.default_rng(1).normal(size=(len(encoding.limits), 25)), np.zeros(25)
    Network.rounded(encoding, [layer]).save(folder / "weights.npz")

    kit = unpacked(starter_kit(find_game(folder / "whist.py"), seats=3), tmp_path / "kit")
    folder.rename(tmp_path / "moved")
    write_files(kit, {"bot.py": SIMULATING_BOT})
    run = [sys.executable, "-E", kit / "play.py", "--matches", "9"]
    played = subprocess.run(run, capture_output=True, text=True)

    opponents = [line.split()[0] for line in played.stdout.splitlines() if " to " in line]
    assert opponents == ["random", "greedy", "careful", "learned"], played.stderr
    assert "failed" not in played.stdout + played.stderr
    assert "The highest spade wins the trick." in (kit / "README.md").read_text()
    assert not list(kit.rglob("secret.py"))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_encoding_gives_it_the_environments():
    api_test(kortbord.env(WHIST, seats=3), num_cycles=30)
    seat = kortbord.gym_env(WHIST, ["careful"], render_mode="ansi")

    observation, _info = seat.reset(seed=1)

    assert observation.shape == (101,)
    assert seat.render().startswith("Seat  Tricks")


def test_an_imagined_match_has_as_many_seats_as_the_real_one():
    match = kortbord.new_match(WHIST, 4, {"hand_size": 2})

    assert kortbord.imagine(match.view(0), Random(1)).seats == 4


@pytest.mark.slow
def test_a_tournament_file_names_it_by_its_path(tmp_path):
    cup = 'name="Cup"\ngame="own\\\\whist.py"\nformat="round_robin"\nseats=2\n'
    cup += 'entrants=["b.py","greedy"]'
    files = {
        "cups/cup.toml": cup,
        "cups/own/whist.py": WHIST.read_text(),
        "cups/b.py": SIMULATING_BOT,
    }
    write_files(tmp_path, files)

    run = command(tmp_path, "tournament run cups/cup.toml --out out")

    assert (run.returncode, "forced" in run.stderr) == (0, False), run.stderr
    for line in ("verify out/export.jsonl", "replay out/export.jsonl --out site"):
        assert command(tmp_path, f"{line} --game cups/own/whist.py").returncode == 0
