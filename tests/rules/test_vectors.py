"""Recorded matches: any change to a rule, the shuffle or the move text shows up here."""

import json
from pathlib import Path

import pytest

from games.engine.referee import Referee
from games.engine.shuffle import seed_hash
from games.rules import get_game

LINES = Path(__file__).with_name("vectors.jsonl").read_text().splitlines()
VECTORS = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda v: f"{v['game']}: {v['covers']}")
def test_recorded_match_replays(vector):
    game = get_game(vector["game"])
    referee = Referee.start(game, vector["seats"], vector["options"], vector["seed"])

    for seat, legal_moves, move in vector["turns"]:
        assert (referee.to_move, referee.legal_moves()) == (seat, legal_moves)
        referee.play(move)

    assert referee.result() == vector["result"]
    assert vector["last_view"].items() <= referee.view(0).items()
    assert seed_hash(vector["seed"]) == vector["seed_hash"]
