"""Bots in folders and zips, and in other languages."""

import codecs
import os
import subprocess
import sys
import unicodedata
import venv

import pytest

from games.bots.bot import BadBot, BotFailure
from games.bots.process.folders import digest_of
from games.bots.process.settings import BotSettings
from tests.sandbox.playing import compiled
from tests.support.api import eventually
from tests.support.bots import DRAWS, NODE_FIRST, TURN, LoneBot, moves_of, needs, write_files
from tests.support.server import ROOT

QUITS = DRAWS.replace("draw", "quit")
LINES = "import sys\nfor line in sys.stdin: print((sys.argv + ['draw'])[1], flush=True)"
LEFTOVERS = {
    ".DS_Store": "",
    "._bot.py": b"\0\5",
    "__MACOSX/mine/._bot.py": b"\0\5",
    "Thumbs.db": "",
    "bot.py~": QUITS,
    "__pycache__/bot.pyc": "",
    "venv/bin/activate.py": "",
    ".git/hooks/commit": "#!/bin/sh",
}
DRAWING = {
    "bot": {"bot.py": DRAWS, "main.py": QUITS, "train.py": QUITS, "bot.pkl": b"\x80"},
    "main": {"Main.PY": DRAWS, "helper.py": QUITS},
    "only": {"Ola's v2.py": DRAWS, "report.pdf": b"%PDF", "lib/helper.py": QUITS},
    "leftovers": {"mine/strategy.py": DRAWS, **LEFTOVERS},
    "nested": {"a/b/bot.py": "from helper import choose", "a/b/helper.py": DRAWS, "note.txt": ""},
    "deep": {"a/b/c/d/e/f/g/h/i/bot.py": DRAWS},
    "script": {"run": "#!/bin/sh\nwhile read r; do echo draw; done"},
    "named": {"kortbord.toml": "command = 'src/a.py'", "src/a.py": DRAWS, "bot.py": QUITS},
    "spaces": {"kortbord.toml": "command = 'my bot.py'", "my bot.py": DRAWS, "bot.py": QUITS},
    "python": {"kortbord.toml": "command = 'python a.py'", "a.py": DRAWS, "b.py": QUITS},
    "lines": {"kortbord.toml": "command = ['python3', 'a.py', 'draw']", "a.py": LINES},
    "shell": {
        "kortbord.toml": "\ufeffCommand = 'sh a'\r\n",
        "a": "while read r; do echo draw; done",
    },
    "beside notes": {"notes.ipynb": "", "old.rar": "", "mine/bot.py": DRAWS},
    "environment": {"mine/bot.py": DRAWS, "env/pyvenv.cfg": "", "env/bin/activate.py": ""},
    "numpy": {"bot.py": "import numpy, kortbord\n" + DRAWS},
    "own players": {
        "bot.py": "import players, kortbord\nchoose = players.choose",
        "players.py": DRAWS,
    },
    "a module named like its package": {
        "mcts/__init__.py": "",
        "mcts/mcts.py": DRAWS,
        "mcts/bot.py": "from mcts import choose",
    },
    "tools beside src": {
        "src/bot.py": DRAWS,
        "eslint.config.js": "",
        "gson.jar": b"PK\5\6" + bytes(18),  # an empty one
        "gradlew.bat": "#!",
    },
    "named in a subfolder": {
        "mine/kortbord.toml": "command = 'a.py'",
        "mine/a.py": DRAWS,
        "mine/bot.py": QUITS,
        "docs/report.md": "",
    },
    "a stray file in an environment": {
        "mine/bot.py": "open('w.json')\n" + DRAWS,
        "mine/w.json": "",
        "env/pyvenv.cfg": "",
        "env/pip-selfcheck.json": "",
    },
    "scripts in an environment": {
        "pyvenv.cfg": "",
        "bot.py": "from scripts.plan import choose",
        "scripts/plan.py": DRAWS,
    },
    "src alone": {"src/main.py": "from src.plan import choose", "src/plan.py": DRAWS},
    "src beside data": {
        "my project/src/main.py": "open('data/w.txt')\nfrom src.plan import choose",
        "my project/src/plan.py": DRAWS,
        "my project/data/w.txt": "",
        "my project/tests/main.py": QUITS,
    },
    "src beside tools": {
        "setup.py": "#!/usr/bin/env python",
        "train.py": "print('training')",
        "old/bot.py": QUITS,
        "src/ola/__init__.py": "",
        "src/ola/agent.py": "import ola.a\nfrom . import a\nassert a is ola.a\n" + DRAWS,
        "src/ola/a.py": "",
    },
    "relative": {"bot.py": "from .plan import choose", "plan.py": DRAWS},
    "relative to __init__": {"bot.py": "from . import choose", "__init__.py": DRAWS},
    "relative to a parent": {"src/a/bot.py": "from ..b.c import choose", "src/b/c.py": DRAWS},
    "relative in Python's name": {"json/bot.py": "from .a import choose", "json/a.py": DRAWS},
    "package with its module's name": {
        "bot/__init__.py": "",
        "bot/bot.py": "from bot.plan import choose",
        "bot/plan.py": DRAWS,
    },
    "module": {
        "kortbord.toml": "command = 'python -m src.a'",
        "src/a.py": "import statistics, kortbord\nfrom games import choose",
        "statistics.py": "1 / 0",
        "games.py": DRAWS,
    },
    "beside its helper": {"agent.py": DRAWS, "cards.py": "", "test_agent.py": "import choose"},
    "before an old bot": {"agent.py": DRAWS, "old/bot.py": QUITS},
    "in an environment": {
        "mine/bot.py": DRAWS,
        "mine/pyvenv.cfg": "",
        "mine/Lib/site-packages/pip/main.py": QUITS,
    },
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip in a folder"])
@pytest.mark.parametrize("files", DRAWING.values(), ids=DRAWING)
def test_the_entry_point_is_found(tmp_path, files, packing):
    name = {"folder": "bot", "zip": "Bot.ZIP", "zip in a folder": "bot/inner.zip"}[packing]
    write_files(*((tmp_path / name, files) if packing == "folder" else (tmp_path, {name: files})))
    assert moves_of(tmp_path / name.split("/")[0]) == ["draw"]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"a.py": DRAWS, "b.js": ""}, "several files that could be the bot: a.py, b.js"),
        ({"bot.py": DRAWS, "bot.js": "", "c.py": ""}, r"could be the bot: bot.js, bot.py\."),
        ({"v1/bot.py": DRAWS, "v2/bot.py": DRAWS}, "It has: v1/bot.py, v2/bot.py"),
        ({"old/bot.py": DRAWS, "new/a.py": DRAWS}, "It has: new/a.py, old/bot.py"),
        ({"bot.py.txt": DRAWS}, "It has: bot.py.txt"),
        ({".DS_Store": ""}, "is empty"),
        ({"my bot.c": "", "a.h": ""}, "cc -O2 -static -o bot 'my bot.c'"),
        ({"a.go": "", "main.go": "", "b/b.go": ""}, "-o bot a.go main.go`"),
        ({"src/a.rs": "", "src/main.rs": "", "Cargo.toml": ""}, "-o bot main.rs`"),
        ({"bot.rar": ""}, "not a zip"),
        ({"bot.zip": "plain text"}, "bot.zip is not a zip, or is damaged"),
        ({"kortbord.toml": "comand = 'x'"}, "kortbord.toml: Unknown key 'comand'"),
        ({"kortbord.toml": "history = 'no'"}, "history must be true or false"),
        ({"kortbord.toml": "interleave = 0"}, "interleave must be true or false"),
        ({"kortbord.toml": "a." * 3000 + "a = 1"}, "larger than 4,000 bytes"),
        ({"kortbord.toml": "command = 3"}, "kortbord.toml: command must be"),
        ({"kortbord.toml": 'command = "a \'b"'}, "kortbord.toml: No closing quotation"),
        ({"kortbord.toml": "command = bot.py"}, "kortbord.toml: It is not valid TOML"),
        ({"kortbord.toml": "command = 'nosuchruby a.rb'"}, "needs nosuchruby"),
        ({"kortbord.toml": "python = 'nosuch'", "bot.py": DRAWS}, "no Python at 'nosuch'"),
    ],
)
def test_what_cannot_run_says_why(tmp_path, files, complaint):
    with pytest.raises(BadBot, match=complaint), LoneBot(write_files(tmp_path, files)) as bot:
        bot.start()


def test_there_is_a_limit_to_zips_within_zips(tmp_path):
    path = write_files(tmp_path, {"bot.zip": {"bot.py": DRAWS}}) / "bot.zip"
    for _ in range(8):
        assert moves_of(path) == ["draw"]
        write_files(tmp_path, {"bot.zip": {"bot.zip": path.read_bytes()}})
    with pytest.raises(BotFailure, match="too many zips within zips"):
        moves_of(path)


def test_a_lone_c_file_says_how_to_build_it(tmp_path):
    with pytest.raises(BotFailure, match=r"must be built first.+`cc "):
        moves_of(write_files(tmp_path, {"bot.c": "int main() {}"}) / "bot.c")


@needs("node")
@pytest.mark.parametrize("mode", [0o644, 0o755])
def test_javascript_runs_by_its_extension(tmp_path, mode):
    (write_files(tmp_path, {"bot.js": NODE_FIRST}) / "bot.js").chmod(mode)
    assert moves_of(tmp_path / "bot.js") == ["play 3"]


@pytest.mark.slow
@needs("javac")
def test_java_runs_from_several_sources_as_an_ide_leaves_them(tmp_path):
    main = (ROOT / "examples/Bot.java").read_text().replace("found.group(1)", "Plan.MOVE")
    files = {
        "src/no/uio/Bot.java": codecs.BOM_UTF8 + f"package no.uio;\r\n{main}".encode(),
        "src/no/uio/Plan.java": 'package no.uio; class Plan { static String MOVE = "draw"; } // å',
        "src/no/uio/BotTest.java": "import org.junit.Test;",
    }
    assert moves_of(write_files(tmp_path, files)) == ["draw"]


RESOURCE_READER = """package no.uio;
public class App { public static void main(String[] arguments) throws Exception {
  var start = App.class.getResourceAsStream("/start.txt").readAllBytes();
  var end = ClassLoader.getSystemResourceAsStream("no/uio/end.txt").readAllBytes();
  new java.io.FileReader("README.md").close();
  new java.util.Scanner(System.in).nextLine();
  System.out.println(no.uio.text.Text.of(start) + no.uio.text.Text.of(end));
} }"""


@pytest.mark.slow
@needs("javac")
@pytest.mark.parametrize(
    ("prefix", "others"),
    [
        pytest.param(
            "", {"pom.xml": "", "src/main/java/module-info.java": "module a {}"}, id="maven"
        ),
        pytest.param(
            "app/",
            {"gradlew": "#!/bin/sh", "gradle/wrapper/a.jar": {}, "app/build/start.txt": "quit"},
            id="gradle",
        ),
    ],
)
def test_a_java_project_runs_with_its_resources_and_without_its_tests(tmp_path, prefix, others):
    sources = {
        "main/java/no/uio/App.java": RESOURCE_READER,
        "main/java/no/uio/text/Text.java": "package no.uio.text; public class Text { "
        "public static String of(byte[] bytes) { return new String(bytes); } }",
        "main/java/no/uio/end.txt": "aw",
        "main/resources/start.txt": "dr",
        "test/java/no/uio/Main.java": "import org.junit.Test; class Main { void main() {} }",
    }
    files = {f"{prefix}src/{name}": text for name, text in sources.items()} | {"README.md": ""}
    assert moves_of(write_files(tmp_path, files | others)) == ["draw"]


@pytest.mark.slow
@needs("c++")
def test_the_advice_for_a_cpp_project_builds_it(tmp_path):
    files = {
        "src/main.cpp": '#include <cstdio>\n#include "ai/plan.hpp"\n'
        "int main() { getchar(); puts(plan()); }",
        "src/ai/plan.cc": 'const char *plan() { return "draw"; }',
        "include/ai/plan.hpp": "const char *plan();",
        "tests/check.cpp": "int main() {}",
    }
    with pytest.raises(BotFailure, match=r"main\.cpp must be built first") as refusal:
        moves_of(write_files(tmp_path, files))
    subprocess.run(str(refusal.value).split("`")[1], shell=True, cwd=tmp_path, check=True)
    assert moves_of(tmp_path) == ["draw"]


@pytest.mark.slow
@needs("javac")
def test_a_jar_runs_by_its_extension(tmp_path):
    subprocess.run(["javac", "-d", tmp_path, ROOT / "examples/Bot.java"], check=True)
    files = {"META-INF/MANIFEST.MF": "Main-Class: Bot\n"}
    write_files(tmp_path, {"a.jar": files | {"Bot.class": (tmp_path / "Bot.class").read_bytes()}})
    assert moves_of(tmp_path / "a.jar") == ["play 3"]


@pytest.mark.parametrize("named_by", ["flag", "manifest", "manifest of a copy"])
def test_another_python_needs_no_kortbord(tmp_path, named_by):
    venv.create(tmp_path / ".venv", symlinks=True)
    check = f"import sys; assert sys.prefix == {str(tmp_path / '.venv')!r}\n"
    write_files(tmp_path, {"bot.py": check + DRAWS})
    if named_by == "flag":
        python = BotSettings.from_environment(python=str(tmp_path / ".venv")).python
        assert moves_of(tmp_path / "bot.py", python=python) == ["draw"]
    else:
        write_files(tmp_path, {"kortbord.toml": "python = '.venv/bin/python'"})
        digest = digest_of(tmp_path) if "copy" in named_by else None
        assert moves_of(tmp_path, digest=digest) == ["draw"]


def test_a_digest_covers_every_file_and_its_name_but_no_leftover(tmp_path):
    base = {"bot.py": DRAWS, "data/å.txt": "1"}
    others = [
        base | {"data/å.txt": "2"},
        base | {".weights": ""},
        {"bot.py": DRAWS, "data/b.txt": "1"},
    ]
    same = [base | LEFTOVERS, {unicodedata.normalize("NFD", k): v for k, v in base.items()}]
    digests = [
        digest_of(write_files(tmp_path / str(number), files))
        for number, files in enumerate([base, *same, *others])
    ]
    assert (len(set(digests[:3])), len(set(digests))) == (1, 4)


def test_a_pinned_folder_plays_from_a_copy_until_it_changes(tmp_path):
    writer = "open('log.txt', 'w')\nfrom helper import choose"
    write_files(tmp_path, {"bot.py": writer, "helper.py": DRAWS})
    with LoneBot(tmp_path, digest_of(tmp_path)) as bot:
        assert bot(*TURN) == "draw"
        bot.close()
        assert bot(*TURN) == "draw"
        bot.close()
        write_files(tmp_path, {"helper.py": QUITS})
        with pytest.raises(BotFailure, match="has changed"):
            bot(*TURN)


def test_what_was_unpacked_goes_even_if_the_caller_is_killed(tmp_path):
    write_files(tmp_path, {"bot.zip": {"bot.py": DRAWS}, "tmp/.keep": ""})
    script = "import kortbord, sys; bot = kortbord.bot('bot.zip'); print(flush=True); input()"
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path / "tmp")}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **options, **pipes) as caller:
        caller.stdout.readline()
        assert list(tmp_path.glob("tmp/**/bot.py"))
        caller.kill()
    eventually(lambda: [file.name for file in (tmp_path / "tmp").iterdir()] == [".keep"])


def test_a_tournament_file_of_that_name_is_no_manifest(tmp_path):
    write_files(tmp_path, {"kortbord.toml": "game = 'lama'\nformat = 'swiss'", "bot.py": DRAWS})
    assert moves_of(tmp_path / "bot.py") == ["draw"]


@needs("cc")
def test_a_program_for_this_system_may_be_called_exe(tmp_path):
    source = '#include <stdio.h>\nint main() { getchar(); puts("draw"); }'
    (write_files(tmp_path, {"main.exe": compiled(source, tmp_path)}) / "main.exe").chmod(0o755)
    assert moves_of(tmp_path / "main.exe") == ["draw"]
