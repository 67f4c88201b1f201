"""Reads the manual's pages, and runs their commands."""

import re
import subprocess

from tests.support.server import ROOT

DOCUMENTED_URL = "http://127.0.0.1:8000"
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
SAVED_FILE = re.compile(r"as\s`(\S+)`[^:\n]*:\n\n```python\n(.*?)```", re.DOTALL)
SHOWN_OUTPUT = re.compile(r"^```\n```(?:json|text)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SET_UP = re.compile(r"^(make (setup|run|test)|pip install)\b.*\n", re.MULTILINE)


def read(path):
    return (ROOT / path).read_text()


def commands(page):
    """The page's shell commands, except those that install, start the demo or run the tests."""
    script = "".join(code for language, code in CODE_BLOCK.findall(page) if language == "sh")
    return SET_UP.sub("", script)


def run(script, folder, env):
    """Runs the script in bash, and returns what it printed. Every command must succeed."""
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env=env | {"no_proxy": "127.0.0.1"},
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow(page, folder, env, url=DOCUMENTED_URL):
    """Saves the page's files and runs its commands, with `url` as the server's address.

    Returns the lines of output that the page shows under its commands, and the printed lines that
    equal one of them. Spacing is ignored.
    """
    for name, code in SAVED_FILE.findall(page):
        (folder / name).write_text(code)
    printed = run(commands(page).replace(DOCUMENTED_URL, url), folder, env)
    shown = _lines("".join(SHOWN_OUTPUT.findall(page)))
    return shown, [line for line in _lines(printed) if line in shown]


def _lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]
