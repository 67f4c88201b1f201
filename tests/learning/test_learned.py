"""The house bot `learned`, and the folder that training writes."""

import hashlib
import json
import sys
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

import kortbord
from games.bots.house.learned import house_network
from games.cli.train import train
from games.engine.encoding import VERSION
from games.learning.folder import write_bot
from games.rules import GAMES
from games.rules.idiot.encoding import VARY_AFTER, VARY_EVERY
from tests.support.api import ok
from tests.support.bots import write_files, write_zip
from tests.support.records import replayed
from tests.support.work import work
from tests.toy_game import TOY

every_game = pytest.mark.parametrize("game", GAMES)
DIGESTS = {"lama": "cf3d64149e58a6f5", "idiot": "9c99c2efde0fca4b"}
"""Released seeds must keep their matches, so better weights need a bot of another name."""


def moves_in(result):
    assert result.faults == {}
    return [record["moves"] for record in result.records]


@pytest.fixture
def trained(game, tmp_path):
    """The folder that training writes, had it ended with the house bot's network."""
    write_bot(tmp_path, house_network(game), {})
    return tmp_path


@every_game
def test_a_seed_gives_the_same_matches_on_every_machine(game):
    played = [moves_in(kortbord.arena(game, ["learned"] * n, n, "pinned")) for n in (2, 5)]
    assert hashlib.sha256(json.dumps(played).encode()).hexdigest()[:16] == DIGESTS[game]


@pytest.mark.slow
@every_game
def test_it_beats_careful(game):
    best = kortbord.arena(game, ["learned", "careful"], 160, "a", deals="duplicate").standings[0]
    assert (best["player"], best["low"] > 0.5) == ("learned", True)


def test_in_idiot_it_breaks_out_of_circles():
    """Without varying, it passes the same cards round in one such match of eight."""
    records = kortbord.arena("idiot", ["learned", "learned"], 30, "a").records
    assert {record["result"]["reason"] for record in records} == {"completed"}
    assert max(len(record["moves"]) for record in records) == 325  # This pins where it varies.


@every_game
def test_its_weights_are_small_whole_numbers_with_a_recipe(game):
    weights = GAMES[game].weights
    assert weights.stat().st_size < 500_000
    with np.load(weights, allow_pickle=False) as arrays:
        assert arrays["version"] == VERSION
        assert {array.dtype.kind for array in arrays.values()} == {"i"}
    report = json.loads(weights.with_name("training.json").read_text())
    assert f"--updates={report['curve'][-1]['update']} --seed=" in report["command"]


def test_called_in_a_game_without_a_network_it_plays_as_careful(monkeypatch):
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    match = kortbord.new_match("toy")
    assert kortbord.bot("learned")(match.view(0), ["play b", "play a"], Random(1), []) == "play b"


@every_game
def test_on_a_server_it_moves_as_it_does_offline(owner, game):
    """There each of its turns is a job of its own, which starts from a snapshot."""
    limit = {"round_limit": 2} if game == "lama" else {"move_limit": 50}
    match = owner.new_match("north", "learned", game=game, seed="served", options=limit)
    while (now := owner.match(match))["status"] == "running":
        ok(owner.move(now))
        work()

    offline = kortbord.new_match(game, options=limit, seed="served")
    bots = [kortbord.bot("greedy"), kortbord.bot("learned")]
    while (seat := offline.to_move) is not None:
        asked = offline.view(seat), offline.legal_moves(), Random(0), offline.history
        offline.play(bots[seat](*asked))
    assert replayed(owner.record(match)).moves == offline.record()["moves"]


def test_as_a_function_it_asks_for_the_history():
    match = kortbord.new_match("lama")
    with pytest.raises(TypeError, match="takes history"):
        kortbord.bot("learned")(match.view(0), match.legal_moves(), Random(0))


@every_game
def test_a_trained_folder_plays_as_its_network_does(game, trained):
    folder, house = (kortbord.arena(game, [bot, "greedy"], 8, "a") for bot in (trained, "learned"))
    assert moves_in(folder) == moves_in(house)
    assert max(map(len, moves_in(house))) > VARY_AFTER + 2 * VARY_EVERY


@pytest.mark.parametrize("game", ["lama"])
def test_a_trained_folder_passes_an_uploads_check_for_its_game(game, trained, uploads, owner):
    files = {file.name: file.read_bytes() for file in trained.iterdir()}
    zipped = write_zip(trained / "bot.zip", files).read_bytes()
    owner.new_player("mine", uploads=True)
    for each in GAMES:
        ok(owner.upload("mine", zipped, "bot.zip", game=each), 201)
        work()

    own, other = (ok(owner.get(f"players/mine/versions/{number}/")) for number in (1, 2))
    assert (own["status"], other["status"]) == ("ready", "failed")
    assert "trained for another game than idiot" in other["report"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("uno new", "uno"),
        ("idiot new --seats 6", "2 to 5 seats"),
        ("lama new --option edition=x", "edition"),
        ("lama used", "used is not empty"),
        ("lama new", "pip install torch"),
    ],
)
def test_training_that_cannot_start_says_why_and_writes_nothing(line, cause, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.chdir(write_files(tmp_path, {"used/bot.py": "# mine"}))

    result = CliRunner().invoke(train, line, catch_exceptions=False)

    assert (result.exit_code, cause in result.output) == (1, True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["bot.py", "used"]
