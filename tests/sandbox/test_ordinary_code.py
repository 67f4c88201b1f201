"""What works on an author's machine works in the sandbox too, or the error says why not."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from games.bots.bot import BadBot
from tests.sandbox.playing import JAVA, doing, reasons_in_a_match
from tests.support.bots import NODE_FIRST, needs, write_files

pytestmark = pytest.mark.slow


def database(folder, journal):
    with closing(sqlite3.connect(folder / "moves.db")) as connection:
        connection.executescript(f"pragma journal_mode={journal}; create table t as select 7 n")
    return (folder / "moves.db").read_bytes()


def querying(name, statement="select n from t"):
    connect = f"sqlite3.connect({name!r}, uri=True)"
    return doing(f"import sqlite3; assert {connect}.execute({statement!r}).fetchall() == [(7,)]")


def load_error(bot):
    with pytest.raises(BadBot) as error:
        bot.start()
    return str(error.value)


def test_a_database_is_read_and_not_changed(start, tmp_path):
    files = {"moves.db": database(tmp_path, "delete")}
    assert reasons_in_a_match(start(files | {"bot.py": querying("moves.db")})) == []
    writer = start(files | {"bot.py": querying("moves.db", "delete from t")})
    assert "SQLite can only read" in reasons_in_a_match(writer)[0]


def test_the_hint_for_a_database_in_wal_mode_works(start, tmp_path):
    files = {"moves.db": database(tmp_path, "wal")}
    reason = reasons_in_a_match(start(files | {"bot.py": querying("moves.db")}))[0]
    name = re.search(r"open it as '(.*)'", reason)[1].replace("NAME", "moves.db")
    assert reasons_in_a_match(start(files | {"bot.py": querying(name)})) == []


@pytest.mark.parametrize(
    "code",
    [
        "try: exit()\nexcept SystemExit: pass",
        "import locale; assert locale.setlocale(locale.LC_ALL, '') == 'C.UTF-8'",
        "import zoneinfo; zoneinfo.ZoneInfo('Europe/Oslo')",
        "assert time.clock_gettime(time.pthread_getcpuclockid(threading.get_ident())) > 0",
    ],
)
def test_python(start, code):
    assert reasons_in_a_match(start(doing(code))) == []


def test_a_python_program_has_exit_too(start):
    source = "#!/usr/bin/env python3\nimport sys\nfor _ in sys.stdin: print(quit.name)"
    assert reasons_in_a_match(start(source)) == []


@needs("javac")
def test_java_has_any_file_name_and_its_threads_clock(start):
    code = """new java.io.FileReader(Blå.NAME).close();
      var threads = java.lang.management.ManagementFactory.getThreadMXBean();
      if (threads.getCurrentThreadCpuTime() <= 0) throw new Error("no clock")"""
    helper = 'class Blå { static String NAME = "høy.txt"; }'
    files = {"Søren/Bot.java": JAVA % code, "Søren/Blå.java": helper, "Søren/høy.txt": ""}
    assert reasons_in_a_match(start(files)) == []


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({"bot.py": "import tempfile; tempfile.mkdtemp()"}, "not even temporary ones. Keep the"),
        ({"bot.py": "open('Data/w.txt')", "data/w.txt": ""}, "has this file at data/w.txt."),
        ({"bot.py": r"open('data\\w.txt')", "data/w.txt": ""}, "has this file at data/w.txt."),
        ({"bot.py": "open('my w.txt')", "My W.TXT": ""}, "has this file at My W.TXT."),
        ({"src/bot.py": "open('w.txt')", "w.txt": ""}, "has this file at ../w.txt."),
        ({"bot.py": "import locale; locale.setlocale(0, 'xx_XX')"}, "Use C.UTF-8"),
        ({"bot.py": "import sklearn"}, f"library, kortbord, numpy {np.__version__} and the"),
        pytest.param(
            {"bot.js": "require('./Plan')\n" + NODE_FIRST, "plan.js": ""},
            "has this file at plan.js.",
            marks=needs("node"),
        ),
        pytest.param(
            {"Bot.java": JAVA % 'new java.io.FileReader("W.txt")', "w.txt": ""},
            "has this file at w.txt.",
            marks=needs("javac"),
        ),
        pytest.param(
            {"Bot.java": "import com.google.gson.Gson;\n" + JAVA % ""},
            "Put the .jar file of each library",
            marks=needs("javac"),
        ),
    ],
)
def test_a_hint_names_the_cause(start, files, hint):
    assert hint in load_error(start(files))


def test_a_file_that_is_simply_missing_gets_no_hint(start):
    error = load_error(start({"bot.py": "open('new.txt')", "w.txt": ""}))
    assert error.endswith("No such file or directory: 'new.txt'")


def test_nor_does_a_warning_that_was_printed_before_the_error(start):
    source = "import time; print('Permission denied'); time.sleep(0.1)\n1 / 0"
    assert "In the sandbox" not in load_error(start(source))


def test_offered_packages_are_imported_and_listed(start, tmp_path):
    files = {
        "cards.py": "",
        "Card_Tools-1.5.dist-info/METADATA": "Name: Card-Tools\nVersion: 1.5",
    }
    packages = write_files(tmp_path / "packages", files)
    assert reasons_in_a_match(start(doing("import cards, numpy"), packages=packages)) == []
    assert "Card-Tools 1.5, numpy" in load_error(start("import card", packages=packages))
    writer = start(doing("import cards; open(cards.__file__, 'a')"), packages=packages)
    assert "PermissionError" in reasons_in_a_match(writer)[0]
