import json
import re
from pathlib import Path

from games.engine.record import record
from games.engine.shuffle import seed_hash
from tests.engine.matches import take_turns, toy

MANUAL = Path(__file__).parents[2] / "docs/reference/records.md"


def test_a_record_is_json_that_holds_all_that_a_replay_needs():
    match = take_turns(toy(2), "cf")
    match.forfeit(0)

    assert json.loads(json.dumps(record(match, "m1", ("ada", "bo")))) == {
        "format": 1,
        "id": "m1",
        "game": "toy",
        "game_version": 1,
        "options": {"hand_size": 5},
        "players": ["ada", "bo"],
        "seed": "toys",
        "seed_hash": seed_hash("toys"),
        "moves": match.moves,
        "forced": [1],
        "forfeits": [{"seat": 0, "turn": 2}],
        "result": {"places": [2, 1], "scores": match.state.scores, "reason": "forfeit"},
    }


def test_the_example_in_the_manual_prints_what_the_manual_says(tmp_path, monkeypatch, capsys):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", MANUAL.read_text(), re.DOTALL | re.MULTILINE))
    (tmp_path / "record.json").write_text(blocks["json"])
    monkeypatch.chdir(tmp_path)

    exec(blocks["python"], {})

    assert capsys.readouterr().out == blocks["text"]
