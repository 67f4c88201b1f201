"""Finding a game by its path, in a folder, and through an entry point."""

import json
import os
import subprocess
import sys

import pytest

import kortbord
from games.rules import GAMES, LOCATIONS, get_game
from tests.own_games.sources import NIM, changed, with_fields
from tests.support.bots import write_files
from tests.support.server import KORTBORD

LIST_GAMES = "from games import rules; rules.load_installed_games(); print(*rules.GAMES)"


def named(name):
    return changed(NIM, {'name="nim"': f'name="{name}"'})


def installed(**env):
    command = [sys.executable, "-c", LIST_GAMES]
    run = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True)
    return run.stdout.split(), run.stderr


def test_a_folder_gives_its_games_and_reports_the_files_that_fail(tmp_path):
    files = {
        "a.py": NIM,
        "b.py": NIM,
        "random.py": b"\xef\xbb\xbf" + named("windows").replace("\n", "\r\n").encode(),
        "package/__init__.py": "from .rules import GAME\nimport package.rules",
        "package/rules.py": named("packaged"),
        "lama.py": named("lama"),
        "typo.py": "GAME = (",
        "raises.py": "\n\nimport no_such_module",
        "exits.py": "exit()",
        "empty.py": "",
        "solo.py": changed(named("solo"), {"range(2, 3)": "range(1, 2)"}),
        "_helper.py": "1 / 0",
        "._a.py": b"\0\5",
        "notes.txt": "GAME",
    }

    games, report = installed(KORTBORD_GAMES_DIR=str(write_files(tmp_path, files)))

    assert games == ["lama", "idiot", "nim", "packaged", "windows"]
    assert report.replace(f"{tmp_path}/", "").splitlines() == [
        "b.py is not used, as its name nim belongs to a.py.",
        "empty.py must define GAME = kortbord.Game(...).",
        "exits.py could not be loaded. SystemExit: None (exits.py, line 1)",
        "lama.py is not used, as its name lama belongs to a game that comes with Kortbord.",
        "raises.py could not be loaded. ModuleNotFoundError: "
        "No module named 'no_such_module' (raises.py, line 3)",
        "solo.py could not be loaded. ValueError: seats must be a range "
        "from 2 to 10, such as range(2, 5). (solo.py, line 36)",
        "typo.py could not be loaded. SyntaxError: '(' was never closed (typo.py, line 1)",
    ]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("drawing='drawing'", "drawing must be a pathlib.Path"),
        ("draw='heap'", "draw must be a function"),
        ("rules='rules.md'", "For a file, write rules=Path"),
        ("view_type=dict", "must be TypedDicts"),
        ("options=(kortbord.FlagOption('a', '', True))", "write a comma after it"),
        ("options=['target']", "Each option must be a FlagOption"),
        ("options=[kortbord.FlagOption('Big', '', True)]", "must be unique and in small letters"),
        ("options=[kortbord.ChoiceOption('sides', '', (6, 8))]", "must be texts in small letters"),
        ("options=[kortbord.NumberOption('n', '', 5, 10, 50)]", "The default of n is not allowed"),
    ],
)
def test_a_wrong_field_is_refused_when_the_game_loads(game_file, fields, words):
    with pytest.raises(kortbord.BadGame, match=words):
        kortbord.new_match(game_file(with_fields(fields)))


def test_a_package_may_be_named_by_its_init_file(tmp_path):
    write_files(tmp_path, {"pile/__init__.py": "from .rules import GAME", "pile/rules.py": NIM})

    kortbord.new_match(tmp_path / "pile/__init__.py")

    assert LOCATIONS["nim"].path == tmp_path / "pile"


def test_entry_points_give_theirs(tmp_path):
    entries = "one = course.nim\ntwo = course.other:OTHER\nthree = lone\nfour = gone.game"
    files = {
        "course/__init__.py": "",
        "course/nim.py": NIM,
        "course/other.py": named("other").replace("GAME =", "OTHER ="),
        "lone.py": named("lone"),
        "course-1.dist-info/METADATA": "Name: course\nVersion: 1\n",
        "course-1.dist-info/entry_points.txt": f"[kortbord.games]\n{entries}\n",
    }

    games, report = installed(PYTHONPATH=str(write_files(tmp_path, files)))

    assert sorted(games) == ["idiot", "lama", "lone", "nim", "other"]
    assert report.startswith("gone could not be loaded.")


def test_a_folder_that_does_not_exist_is_reported(tmp_path):
    games, report = installed(KORTBORD_GAMES_DIR=str(tmp_path / "typo"))

    assert games == ["lama", "idiot"]
    assert "KORTBORD_GAMES_DIR cannot be" in report


def test_a_name_from_a_record_a_view_or_a_request_is_never_run_as_a_path(game_file, anyone):
    file = game_file({"import kortbord": "import kortbord; open(__file__ + '.ran', 'w').close()"})
    record = kortbord.new_match("lama").record() | {"game": str(file)}

    verified = subprocess.run([KORTBORD, "verify", "-"], input=json.dumps(record).encode())
    with pytest.raises(kortbord.UnknownGame):
        kortbord.imagine({"game": str(file)}, None)
    created = anyone.get("matches/", game=str(file))

    assert (verified.returncode, created.status_code) == (1, 400)
    assert not file.with_suffix(".py.ran").exists()


def test_a_path_replaces_an_installed_game_but_never_one_that_comes_with_kortbord(game_file):
    kortbord.new_match(game_file())
    kortbord.new_match(game_file(with_fields("version=2")))
    lama = GAMES["lama"]

    with pytest.raises(kortbord.BadGame, match="belongs to a game that comes with Kortbord"):
        kortbord.new_match(game_file(source=named("lama")))
    with pytest.raises(kortbord.UnknownGame, match=r"nowhere\.py is neither a Python file nor"):
        kortbord.new_match("nowhere.py")
    assert (get_game("nim").version, GAMES["lama"]) == (2, lama)
