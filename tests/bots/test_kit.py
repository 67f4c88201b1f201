"""The starter kit, run by a Python that has no packages."""

import io
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import kortbord
from games.bots.process.folders import files_in
from games.bots.process.uploads import files_of
from games.rules import GAMES
from games.services.kits import starter_kit
from tests.support.api import ok, refused
from tests.support.bots import FIRST, write_files
from tests.support.kits import OWN_MODULES, unpacked
from tests.support.work import work

FEW = ("--matches", "2", "--against", "greedy", "--seed", "1")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One unpacked library for all the tests, so that it is compiled once."""
    return unpacked(starter_kit(GAMES["lama"]), tmp_path_factory.mktemp("kit")) / "kortbord"


@pytest.fixture
def make_kit(tmp_path, library):
    def make(files=(), game="lama", **settings):
        kit = unpacked(starter_kit(GAMES[game], **settings), tmp_path / "kit")
        shutil.rmtree(kit / "kortbord")
        (kit / "kortbord").symlink_to(library)
        return write_files(kit, dict(files))

    return make


def python(*arguments, flags="-S", **options):
    command = [sys.executable, "-E", flags, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def play(kit, *arguments, **options):
    return python(kit / "play.py", *arguments, cwd=kit.parent, **options)


def test_it_plays_the_arenas_matches_with_the_competitions_settings(make_kit):
    options = {"edition": "party", "target_score": 10}
    kit = make_kit(name="AI 101", seats=3, options=options, bot_seconds=0.5, match_seconds=90)

    done = play(kit, "--matches", "12", "--seed", "1")

    assert done.returncode == 0, done.stderr
    lines = [line.split() for line in done.stdout.splitlines()]
    for opponent in ("random", "greedy", "careful"):
        bots = {"own": lambda view, legal, rng: legal[0], "b": opponent, "c": opponent}
        result = kortbord.arena("lama", bots, 12, "1", options)
        (row,) = (row for row in result.standings if row["player"] == "own")
        score, low, high = (f"{row[name]:.3f}" for name in ("score", "low", "high"))
        assert [opponent, "12", score, low, "to", high] in lines
    assert re.search(r"The limit is 0.5 s\.\n.* The time bank is 90 s\.", done.stdout)
    assert "learned did not play, because it needs numpy" in done.stdout
    assert (kit / "README.md").read_text().startswith("# Starter kit for AI 101\n")


@pytest.mark.parametrize("game", GAMES)
def test_it_has_the_rules_and_every_field_of_the_view(make_kit, game):
    kit = make_kit(game=game)
    readme, bot = (kit / "README.md").read_text(), (kit / "bot.py").read_text()
    assert all(heading in readme for heading in (f"\n# {GAMES[game].title}\n", "\n## View\n"))
    assert "](../" not in readme
    for field in kortbord.new_match(game).view(0):
        assert f"`{field}`" in readme
        assert f"'{field}': " in bot


def test_its_library_imports_nothing_from_outside_itself(library):
    modules = {".".join(f.relative_to(library.parent).parts)[:-3] for f in library.rglob("*.py")}
    for file in library.rglob("*.py"):
        source = file.read_text()
        assert not re.search(r"(?m)^ *(from|import) (games|players|config|tournaments)\b", source)
        for name in re.findall(r"(?m)^ *from (kortbord\S+) import", source):
            assert {name, f"{name}.__init__"} & modules, f"{file} imports {name}"


def test_learned_plays_only_with_numpy(make_kit):
    kit = make_kit(OWN_MODULES)
    without = play(kit, "--against", "learned")
    assert (without.returncode, "learned needs numpy" in without.stderr) == (1, True)
    done = play(kit, "--matches", "2", flags="-s")
    assert re.search(r"(?m)^learned +2 ", done.stdout)
    assert "failed" not in done.stderr


def test_the_bot_may_have_its_own_games_and_players_and_meet_a_file(make_kit):
    kit = make_kit(OWN_MODULES | {"old.py": FIRST})
    done = play(kit, "--matches", "2", "--against", "old.py")
    assert (done.returncode, done.stderr) == (0, "Playing 2 matches against old.py.\n")


def test_prints_parameters_and_the_debugger_work(make_kit):
    source = FIRST.replace("rng", "rng, params").replace("return", "breakpoint(); return")
    kit = make_kit({"bot.py": f"print('loaded')\n{source}"})
    done = play(kit, *FEW, "--params", "depth=3", input="p params, view['game']\nquit\n")
    assert done.stdout.startswith("loaded\n")
    assert "({'depth': 3}, 'lama')" in done.stdout
    assert done.stderr.endswith("greedy.\nStopped.\n")


def test_a_lost_match_is_printed_move_by_move(make_kit):
    done = play(make_kit({"bot.py": "choose = lambda *_: 'quit'"}), *FEW, "--show-lost")

    bots = {"bot.py": lambda *_: "quit", "greedy": "greedy"}
    record = kortbord.arena("lama", bots, 2, "1").records[-1]
    assert re.findall(r"(?m)^ *\d+ \S+: (\w+(?: \w+)?)", done.stdout) == record["moves"]
    assert done.stdout.count("view:  round=") == done.stdout.count("bot.py: quit")
    assert f"Result:  places={record['result']['places']}" in done.stdout


def test_mistakes_are_explained(make_kit):
    source = "import time\ndef choose(view, legal, rng, history=None):\n"
    source += "    time.sleep(0.01)\n    return history[0]\n"
    done = play(make_kit({"bot.py": source}, bot_seconds=0.005, match_seconds=0.02), *FEW)

    assert "history of choose has a default value" in done.stderr
    assert done.stderr.count('bot.py", line 4, in choose') == 1
    for part in ("That is too slow", "more than the time bank", "failed at 6 of its moves"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--against gready", "'gready' is neither a file nor a built-in"),
        ("--params depth=3", "choose needs a parameter params"),
        ("--matches 0", "at least 1"),
    ],
)
def test_a_bad_argument_is_explained(make_kit, arguments, message):
    done = play(make_kit(), *arguments.split())
    assert done.returncode
    assert message in done.stderr.splitlines()[-1]


def test_the_script_alone_says_to_unpack_the_zip(make_kit):
    ((kit := make_kit()) / "kortbord").unlink()
    assert play(kit).stderr.endswith("Unpack the whole zip.\n")


def test_the_whole_folder_can_be_handed_in(uploads, owner, anyone, tmp_path):
    response = anyone.get("games/lama/kit.zip")
    assert response.headers["Content-Disposition"] == 'attachment; filename="lama-kit.zip"'
    refused(anyone.get("games/chess/kit.zip"), 404, "not_found")
    uses_numpy = {"games.py": "BEST = 'learned'", "bot.py": "from players import choose as c\n"}
    uses_numpy["bot.py"] += (
        "choose = lambda view, legal, rng, history: c(view, legal, rng, history)"
    )
    kit = write_files(unpacked(response.content, tmp_path / "kit"), OWN_MODULES | uses_numpy)
    zipped = Path(shutil.make_archive(tmp_path / "mine", "zip", kit.parent)).read_bytes()

    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", zipped, "mine.zip", game="lama"), 201)
    work()

    version = ok(owner.get("players/mine/versions/1/"))
    assert version["status"] == "ready", version["report"]
    assert "kit/kortbord/__init__.py" in str(zipfile.ZipFile(io.BytesIO(zipped)).namelist())
    own = ["README.md", "bot.py", "games.py", "play.py", "players.py"]
    assert [file.name for _name, file in files_of("mine.zip", zipped)] == own
    assert [file.name for file in files_in(kit)] == own


def test_it_loads_the_bot_as_a_server_does(make_kit):
    source = """import pickle
from .plan import choose
class Model: pass
if __name__ == "__main__":
    raise AssertionError("This block is for training.")
assert isinstance(pickle.loads(b"c__main__\\nModel\\n)R."), Model)
"""
    done = play(make_kit({"bot.py": source, "plan.py": FIRST}), *FEW)
    assert done.returncode == 0, done.stderr


def test_a_bot_that_exits_is_told_so(make_kit):
    source = "import sys\ndef choose(view, legal_moves, rng): sys.exit()"
    assert "called exit(None)" in play(make_kit({"bot.py": source}), *FEW).stderr
