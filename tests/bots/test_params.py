"""Parameters for bot files, as in `mine.py:depth=3`."""

import json

import pytest

import kortbord
from games.bots.bot import BadBot, SeatContext
from games.bots.loading import running_bot
from games.bots.process.settings import BotSettings
from tests.support.bots import FIRST, TURN, write_files

PRINTS_PARAMS = """import json
def choose(view, legal_moves, rng, params):
    print(json.dumps(params))
    params.clear()
    return "quit"
"""
PRINTS_REQUEST = '#!/bin/sh\nwhile read -r line; do printf "%s\\n" "$line" >&2; echo quit; done\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {"mine.py": PRINTS_PARAMS, "v:2.py": PRINTS_PARAMS, "plain.py": FIRST}
    monkeypatch.chdir(write_files(tmp_path, files | {"program": PRINTS_REQUEST}))


def printed_in_two_moves(spec):
    printed = []
    with running_bot(spec, BotSettings(seconds=30, echo=printed.append)) as bot:
        for _ in range(2):
            bot(*TURN, SeatContext())
    return [json.loads(line) for line in "".join(printed).splitlines()]


@pytest.mark.parametrize(
    ("spec", "params"),
    [
        ("mine.py", {}),
        ("mine.py:depth=3, fast=True,C=1.5", {"depth": 3, "fast": True, "C": 1.5}),
        ("v:2.py:model=C:/Big.npz,x=nan", {"model": "C:/Big.npz", "x": "nan"}),
    ],
)
def test_choose_gets_typed_parameters_at_every_move(spec, params):
    assert repr(printed_in_two_moves(spec)) == repr([params, params])


def test_a_program_gets_parameters_only_if_there_are_any():
    assert [each["params"] for each in printed_in_two_moves("program:n=1")] == [{"n": 1}] * 2
    assert "params" not in printed_in_two_moves("program")[0]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("plain.py:depth=3", "choose needs a parameter params with no default"),
        ("mine.py:depth", "Bad parameter for mine.py.*name=value"),
        ("mine.py:a=1,a=2", "a: Given twice"),
        ("missing.py:depth=3", "neither a file nor a built-in"),
    ],
)
def test_bad_parameters_are_explained(spec, expected):
    with pytest.raises(BadBot, match=expected):
        printed_in_two_moves(spec)


def test_one_file_plays_itself_with_other_parameters(tmp_path):
    (tmp_path / "nth.py").write_text("choose = lambda view, legal, rng, params: legal[params['n']]")
    result = kortbord.arena("lama", ["nth.py:n=-1", "nth.py:n=0"], matches=40, seed=1)
    assert result.faults == {}
    assert [row["player"] for row in result.standings] == ["nth.py:n=0", "nth.py:n=-1"]
