"""Bot files that behave, in the forms that people write and save them."""

import codecs
import hashlib
import multiprocessing
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games.bots.autoplay import autoplay
from games.bots.bot import BadBot, BotFailure
from games.bots.house.simple import greedy_bot
from games.bots.process.folders import digest_of
from games.engine.referee import Referee
from games.rules import GAMES
from tests.support.bots import DRAWS, TURN, LoneBot, moves_of, needs, write_files

EXAMPLES = Path(__file__).parents[2] / "examples"
SHELL_DRAWS = "#!/bin/sh\nwhile read request; do echo draw; done\n"


@pytest.fixture
def write(tmp_path):
    def write(source, name="bot.py"):
        path = tmp_path / name
        path.write_text(source)
        if source.startswith("#!"):
            path.chmod(0o755)
        return path

    return write


def play(bot, game):
    referees = [Referee.start(GAMES[game], 2, {}, seed) for seed in "abcd"]
    assert not any(autoplay(referee, [bot, bot]) for referee in referees)
    return [referee.moves for referee in referees]


@pytest.mark.parametrize("game", GAMES)
def test_the_example_has_a_play_of_its_own(game):
    with LoneBot(EXAMPLES / "bot.py") as bot:
        assert play(bot, game) != play(greedy_bot, game)


@pytest.mark.parametrize("name", ["bot.py", pytest.param("bot.mjs", marks=needs("node"))])
def test_the_examples_play_alike_even_when_saved_on_windows(name, tmp_path):
    saved = Path(shutil.copy(EXAMPLES / name, tmp_path))
    saved.write_bytes(codecs.BOM_UTF8 + saved.read_bytes().replace(b"\n", b"\r\n"))
    with LoneBot(saved) as bot, LoneBot(EXAMPLES / "bot.py") as original:
        for game in GAMES:
            assert play(bot, game) == play(original, game)


def test_choose_gets_the_view_and_an_rng_seeded_for_the_turn(write):
    path = write(
        "def choose(view, legal_moves, rng):\n"
        f"    assert (view, legal_moves) == {TURN[:2]}\n"
        f"    assert rng.random() == {random.Random(7).random()}\n"
        "    return ' Play  LAMA '\n"
    )
    assert moves_of(path, 2) == ["play llama"] * 2


def test_a_bot_that_uses_global_randomness_and_sets_still_repeats(write):
    path = write(
        "import random\n"
        "def choose(view, legal_moves, rng):\n"
        "    raise ValueError(random.random(), hash('llama'))\n"
    )
    reasons = set()
    for _ in range(2):
        with pytest.raises(BotFailure, match="ValueError") as failure:
            moves_of(path)
        reasons.add(str(failure.value))
    assert len(reasons) == 1


def test_one_process_serves_every_move(write):
    path = write("moves = iter(['draw', 'quit'])\nchoose = lambda *_: next(moves)\n")
    assert moves_of(path, 2) == ["draw", "quit"]


def test_prints_cost_a_python_bot_nothing(write):
    path = write(
        "import os, sys\n"
        "print('quit', sys.stdin.read())\n"
        "def choose(view, legal_moves, rng):\n"
        "    print('quit\\n' * 100_000, '\\ud800', end='')\n"
        '    os.write(1, b\'{"move": "quit"}\\n\')\n'
        "    return 'draw'\n"
    )
    assert moves_of(path, 3) == ["draw"] * 3


@pytest.mark.parametrize(
    "script",
    [
        "echo hello; while read r; do echo 'quit is bad'; echo; echo draw; echo done; done",
        "while read r; do echo quit >&2; echo draw; done",
        """while read r; do echo '"draw"'; done""",
        "while read r; do printf 'DRAW\\r\\n'; done",
        "read r; printf draw; sleep 0.1",
    ],
    ids=["debugging", "stderr", "json", "crlf", "one-shot"],
)
def test_an_executable_is_forgiven(write, script):
    assert moves_of(write(f"#!/bin/sh\n{script}\n", "bot"), 3) == ["draw"] * 3


def test_an_executable_py_file_is_a_program_only_if_it_has_no_choose(write):
    assert moves_of(write(SHELL_DRAWS, "program.py")) == ["draw"]
    assert moves_of(write("#!/bin/false\n" + DRAWS)) == ["draw"]


def test_a_bot_imports_its_own_siblings(write):
    write("VERB = 'play'", "config.py")
    write("CARD = 'llama'", "games.py")
    path = write(
        "import dataclasses, config, games\n"
        "@dataclasses.dataclass\n"
        "class Plan:\n"
        "    move: 'str'\n"
        "choose = lambda *_: Plan(f'{config.VERB} {games.CARD}').move\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit\n",
        "random.py",
    )
    assert moves_of(path) == ["play llama"]


def test_stray_modules_in_the_working_folder_are_not_imported(write, tmp_path, monkeypatch):
    for name in ("config.py", "games.py", "json.py"):
        write("raise SystemExit('stray')", name)
    (tmp_path / "bots").mkdir()
    write(DRAWS, "bots/bot.py")
    monkeypatch.chdir(tmp_path)
    assert moves_of(Path("bots/bot.py")) == ["draw"]


def test_the_environment_is_scrubbed(write, monkeypatch):
    monkeypatch.setenv("KORTBORD_KEY", "quit")
    path = write("#!/bin/sh\nread r; echo ${KORTBORD_KEY:-draw}\n", "bot")
    assert moves_of(path) == ["draw"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_plays_inside_a_daemonic_worker(write):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(moves_of, [write(DRAWS)]) == ["draw"]


@pytest.mark.parametrize(("source", "name"), [(DRAWS, "bot.py"), (SHELL_DRAWS, "bot")])
def test_a_changed_file_is_not_started(write, tmp_path, source, name):
    path = write(source, name)
    assert digest_of(path) == hashlib.sha256(source.encode()).hexdigest()
    with LoneBot(path, digest_of(path)) as bot:
        assert bot(*TURN) == "draw"
        bot.close()
        write("#!/bin/sh\ntouch started\n", name)
        with pytest.raises(BotFailure, match="has changed"):
            bot(*TURN)
        with pytest.raises(BadBot, match="has changed"):
            bot.start()
        write(source, name)
        assert bot(*TURN) == "draw"
    assert not (tmp_path / "started").exists()


def test_an_executable_that_changes_as_it_starts_is_not_believed(write):
    path = write('#!/bin/sh\necho "# edit" >> "$0"; read r; echo draw\n', "bot")
    bot = LoneBot(path, digest_of(path))
    with bot, pytest.raises(BotFailure, match="has changed"):
        bot(*TURN)


def test_a_model_that_was_pickled_by_running_the_file_loads(write, tmp_path):
    path = write(
        "import pickle\n"
        "class Table:\n"
        "    move = 'draw'\n"
        "if __name__ == '__main__':\n"
        "    pickle.dump(Table(), open('table.pkl', 'wb'))\n"
        "choose = lambda *_: pickle.load(open('table.pkl', 'rb')).move\n"
    )
    subprocess.run([sys.executable, path], cwd=tmp_path, check=True)
    assert moves_of(path) == ["draw"]


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_bot_may_have_a_pool_of_processes(write, method):
    path = write(
        "import multiprocessing\n"
        "def shout(move):\n"
        "    return move.upper()\n"
        "def choose(view, legal_moves, rng):\n"
        f"    with multiprocessing.get_context({method!r}).Pool(1) as pool:\n"
        "        return pool.apply(shout, ['draw'])\n"
    )
    assert moves_of(path) == ["draw"]


def test_a_classmates_bot_hides_no_module(write):
    for name in ("statistics.py", "numbers.py", "numpy.py"):
        write(DRAWS, name)
    source = "import statistics, numpy\nstatistics.mean(numpy.ones(2))\n" + DRAWS
    assert moves_of(write(source)) == moves_of(write(source, "fractions.py")) == ["draw"]


def test_a_bot_can_still_use_its_own_file_of_such_a_name(write):
    write(DRAWS, "code.py")
    write("MOVE = 'draw'", "statistics.py")
    assert moves_of(write("from code import choose")) == ["draw"]
    assert moves_of(write("import statistics\nchoose = lambda *_: statistics.MOVE")) == ["draw"]
    with pytest.raises(BotFailure, match=r"statistics.py, beside the bot, hides the module"):
        moves_of(write("import statistics\nchoose = lambda *_: statistics.mean([1])"))


def test_a_move_may_be_a_subclass_of_str(tmp_path):
    source = "import enum\nclass Move(str, enum.Enum):\n    QUIT = 'quit'\n"
    source += "choose = lambda *_: Move.QUIT"
    assert moves_of(write_files(tmp_path, {"bot.py": source})) == ["quit"]
