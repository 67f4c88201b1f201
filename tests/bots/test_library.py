"""`import kortbord`."""

import copy
import doctest
import gc
import importlib
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil
import pytest
from click.testing import CliRunner

import kortbord
from games.cli.arena import arena as arena_command
from games.rules import GAMES
from tests.support.bots import write_files
from tests.support.diaries import DIARISTS, read_diary
from tests.support.server import ROOT
from tournaments.verification.records import check_record

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
MODULES = [
    "kortbord",
    *(f"games.library.{name}" for name in ("arena", "bots", "learning", "match")),
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_the_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert (failed, bool(attempted)) == (0, True)


@pytest.mark.parametrize("page", ["library.md", "environments.md"])
def test_the_examples_in_the_manual(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/reference" / page).read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(manual, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, bool(attempted)) == (0, True)


def test_it_imports_no_other_package():
    script = "import sys, kortbord; print(*{name.split('.')[0] for name in sys.modules})"
    said = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, text=True)
    others = set(said.split()) - sys.stdlib_module_names - {"__main__", "__mp_main__"}
    assert others == {"games", "kortbord", "players"}


@pytest.mark.parametrize("game", GAMES)
def test_a_match_played_by_hand_verifies_and_its_copies_are_apart(game):
    match = kortbord.new_match(game, 3, seed=5)
    while match.to_move is not None:
        seen = match.view(match.to_move), match.history
        for other in (match.copy(), copy.deepcopy(match)):
            other.play(other.legal_moves()[-1])
        assert (match.view(match.to_move), match.history) == seen
        assert match.play(match.legal_moves()[0].upper()) == match.history[-1]
    assert check_record(json.loads(json.dumps(match.record()))).result() == match.result()


@pytest.mark.parametrize(
    ("call", "error", "complaint"),
    [
        (lambda m: kortbord.new_match("uno"), kortbord.UnknownGame, "lama, idiot"),
        (lambda m: kortbord.new_match("lama", 9), kortbord.BadSeatCount, "2 to 6"),
        (lambda m: kortbord.new_match("lama", 2, {"swap": 1}), kortbord.BadOptions, "swap"),
        (lambda m: m.play("play 1"), kortbord.IllegalMove, "Legal moves"),
        (lambda m: m.play(None), kortbord.MalformedMove, "not a move"),
        (lambda m: m.view(-1), kortbord.BadView, "seats are 0 to 1"),
        (lambda m: m.record(["one"]), kortbord.BadSeatCount, "2 seats"),
        (lambda m: kortbord.imagine(m.view(1), Random()), kortbord.BadView, "is to move"),
        (lambda m: kortbord.imagine(m.view(None), Random()), kortbord.BadView, "is to move"),
        (lambda m: kortbord.imagine({"game": "lama"}, Random()), kortbord.BadView, "lacks: opt"),
        (lambda m: kortbord.imagine(m.view(0), 3), TypeError, "random.Random"),
        (lambda m: kortbord.imagine(m.view(0), Random()).record(), kortbord.EngineError, "no rec"),
        (lambda m: kortbord.bot("gredy"), kortbord.BadBot, "neither a file"),
        (lambda m: kortbord.arena("lama", ["greedy", 3]), kortbord.BadBot, "3 is neither"),
        (lambda m: kortbord.arena("lama", ["greedy"]), kortbord.BadSeatCount, "not 1"),
        (lambda m: kortbord.arena("lama", ["greedy"] * 2, 0), ValueError, "at least 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, error, complaint):
    match = kortbord.new_match("lama", seed="example")
    with pytest.raises(error, match=complaint):
        call(match)
    assert match.history == []


@pytest.mark.parametrize(
    "change",
    [
        {"hand": ["1"] * 9},
        {"hand": None},
        {"stock": 3},
        {"options": None},
        {"hand_sizes": [6]},
        {"quit": []},
        {"discards": []},
    ],
    ids=str,
)
def test_a_view_that_no_position_gives_is_refused(change):
    view = kortbord.new_match("lama", seed="example").view(0)
    with pytest.raises(kortbord.BadView):
        kortbord.imagine(view | change, Random())


def test_a_view_from_a_server_with_fewer_options_is_imagined():
    view = kortbord.new_match("idiot", seed="example").view(0)
    older = view | {"options": {"swap": True, "two_plays_again": False, "move_limit": 1000}}
    assert kortbord.imagine(older, Random()).view(0) == view


@pytest.mark.parametrize("game", GAMES)
def test_every_turn_can_be_imagined_from_and_played_on(game):
    match, rng = kortbord.new_match(game, 3, seed="a"), Random(1)
    while (seat := match.to_move) is not None:
        guess = kortbord.imagine(match.view(seat), rng, match.history)
        assert guess.legal_moves() == match.legal_moves()
        move = match.legal_moves()[0]
        assert guess.play(move)["turn"] == match.play(move)["turn"] == len(guess.history) - 1


def test_a_function_plays_the_matches_of_the_same_file_in_the_command(tmp_path):
    source = (
        "choose = lambda view, legal, rng, history: legal[rng.randrange(1 + len(history) % 2) - 1]"
    )
    file, scope = write_files(tmp_path, {"a.py": source}) / "a.py", {}
    exec(source, scope)
    line = f"idiot {file} random --matches 4 --seed s --json --records {tmp_path / 'r'}"
    summary = json.loads(CliRunner().invoke(arena_command, line.split()).stdout)
    records = [json.loads(line) for line in (tmp_path / "r").read_text().splitlines()]
    for bot, jobs in [(scope["choose"], 1), (scope["choose"], 2), (kortbord.bot(file), 1)]:
        result = kortbord.arena("idiot", {str(file): bot, "random": "random"}, 4, "s", jobs=jobs)
        assert (result.records, result.standings) == (records, summary["standings"])


def test_a_function_that_fails_is_told_once():
    with pytest.warns(RuntimeWarning, match="(?s)<lambda> failed.*ZeroDivisionError") as warned:
        result = kortbord.arena("lama", [lambda *_: 1 / 0, "greedy"], matches=4)
    assert (len(warned), result.faults) == (1, {"<lambda>": 12})


def test_a_function_cannot_remember_a_deal():
    seats = set()

    def choose(view, legal_moves, rng):
        seats.add(view["seat"])
        return legal_moves[0] if len(seats) == 1 else "I have seen both hands"

    assert kortbord.arena("lama", [choose, "greedy"], 4, deals="duplicate").faults == {}


def test_a_file_as_a_function_follows_any_history_and_ends_with_it(tmp_path):
    choose = kortbord.bot(write_files(tmp_path, DIARISTS) / "diarist.py")
    match, given = kortbord.new_match("lama", seed="a"), []
    for _ in range(5):
        (branch := match.copy()).play("quit")
        match.play(match.legal_moves()[0])
        for position in (branch, match):
            choose(position.view(0), ["quit"], Random(), position.history)
            given.append(position.history)
    assert [entry["history"] for entry in read_diary(tmp_path)] == given
    with pytest.raises(TypeError, match="takes history"):
        choose(match.view(0), ["quit"], Random())
    del choose
    gc.collect()
    assert not psutil.pid_exists(read_diary(tmp_path)[0]["pid"])


def test_a_path_is_never_a_built_in(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"greedy/bot.py": "choose = lambda *_: 'quit'"}))
    view = kortbord.new_match("lama").view(0)
    assert kortbord.bot(Path("greedy"))(view, ["draw", "quit"], Random()) == "quit"


def test_changing_an_event_changes_no_history():
    match = kortbord.new_match("lama")
    match.play("quit")
    match.play("quit")["round_end"]["hands"].clear()
    assert len(match.history[1]["round_end"]["hands"]) == 2


@pytest.mark.parametrize("own", ["games.py", "games/engine.py", "players/common.py"])
def test_a_bot_with_the_librarys_names_can_use_its_late_imports(tmp_path, own):
    source = f"""import kortbord, {own.removesuffix(".py").replace("/", ".")} as own
learned = kortbord.bot(own.NAME)
def choose(view, legal_moves, rng):
    return learned(view, legal_moves, rng, [])
"""
    folder = write_files(tmp_path, {"bot.py": source, own: "NAME = 'learned'"})
    assert kortbord.arena("lama", [folder, "greedy"], matches=2).faults == {}
