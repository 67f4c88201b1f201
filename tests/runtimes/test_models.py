"""Models that are made with real packages play in the sandbox, once the operator offers those."""

import json
import os
import subprocess
import sys

import pytest

from players.common.processes import KORTBORD
from tests.support.bots import write_files

# Each model learns or states one rule: quit when no card can be played and the hand is small.
RULE = """
def choose(view, legal_moves, rng):
    return "quit" if legal_moves[0] == "draw" and is_small(len(view["hand"])) else legal_moves[0]
"""
PLAIN = "is_small = lambda cards: cards <= 3" + RULE
SCIKIT_LEARN = {
    "train.py": """
import joblib
from sklearn.ensemble import HistGradientBoostingClassifier
sizes = list(range(12)) * 30
model = HistGradientBoostingClassifier(max_iter=20)
model.fit([[n] for n in sizes], [n <= 3 for n in sizes])
joblib.dump(model, "model.joblib")
""",
    "bot.py": """
import joblib
model = joblib.load("model.joblib")
is_small = lambda cards: model.predict([[cards]])[0]
"""
    + RULE,
}
ONNX = {
    "train.py": """
import onnx, onnx.parser
onnx.save(onnx.parser.parse_model('''<ir_version: 8, opset_import: ["": 17]>
small (float[1, 1] cards) => (float[1, 1] margin) <float[1, 1] w = {-1}, float[1] b = {3.5}> {
  margin = Gemm(cards, w, b)
}'''), "model.onnx")
""",
    "bot.py": """
import onnxruntime
session = onnxruntime.InferenceSession("model.onnx")
is_small = lambda cards: session.run(None, {"cards": [[float(cards)]]})[0].item() > 0
"""
    + RULE,
}


@pytest.fixture
def kortbord(sandbox, packages, tmp_path):
    def run(*arguments):
        environment = os.environ | {"KORTBORD_SANDBOX_PACKAGES": str(packages)}
        command = [*KORTBORD, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def trained(files, folder, packages):
    environment = os.environ | {"PYTHONPATH": str(packages)}
    write_files(folder, files)
    subprocess.run([sys.executable, "train.py"], cwd=folder, env=environment, check=True)


@pytest.mark.parametrize("files", [SCIKIT_LEARN, ONNX], ids=["scikit-learn", "onnx"])
def test_a_model_plays_as_its_rule_does(kortbord, packages, tmp_path, files):
    def matches_of(bot):
        flags = ["--sandbox", "--matches", "4", "--seed", "a", "--records", f"{bot}.jsonl"]
        run = kortbord("arena", "lama", bot, "greedy", *flags)
        assert run.returncode == 0, run.stderr
        records = map(json.loads, (tmp_path / f"{bot}.jsonl").read_text().splitlines())
        return [(record["moves"], record["forced"]) for record in records]

    trained(files, tmp_path / "model", packages)
    write_files(tmp_path / "plain", {"bot.py": PLAIN})
    played = matches_of("model")
    assert played == matches_of("plain")
    assert any("quit" in moves for moves, _ in played)


def test_a_temporary_server_offers_them_too(kortbord, packages, tmp_path):
    trained(ONNX, tmp_path / "model", packages)
    cup = {"name": "Cup", "game": "lama", "format": "round_robin", "seats": 2, "rotations": 2}
    cup |= {"deals": "duplicate", "entrants": ["model/", "greedy"]}
    write_files(tmp_path, {"cup.json": json.dumps(cup)})
    run = kortbord("tournament", "run", "cup.json", "--sandbox", "--out", "results")
    assert run.returncode == 0, run.stderr
    lines = map(json.loads, (tmp_path / "results/export.jsonl").read_text().splitlines())
    assert [line["forced"] for line in lines if "moves" in line] == [[]] * 4
    assert "could pass cards between its seats" in run.stderr


def test_a_missing_module_lists_them(kortbord, packages, tmp_path):
    (info,) = packages.glob("scikit_learn-*.dist-info")
    write_files(tmp_path, {"bot.py": "import torch"})
    error = kortbord("arena", "lama", "bot.py", "greedy", "--sandbox").stderr
    assert f"scikit-learn {info.stem.split('-')[1]}" in error
