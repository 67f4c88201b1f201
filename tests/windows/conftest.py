"""Windows' own Python, run under Wine. `make windows` installs it."""

import os
import subprocess

import pytest

from tests.support.server import ROOT

INSTALLED = ROOT / ".venv/windows"
PYTHON = INSTALLED / "python/python.exe"
ENVIRONMENT = {
    "WINEPREFIX": str(INSTALLED / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b",  # numpy needs Windows' own C library
    "KORTBORD_BOT_SECONDS": "60",
}


class Windows:
    """Runs Python in one folder. Its streams are pipes, as Wine cannot give it files."""

    python_path = f"Z:{PYTHON}".replace("/", "\\")

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        return subprocess.Popen(
            ["wine", PYTHON, *map(str, arguments)],
            cwd=self.folder,
            env=inherited | ENVIRONMENT | variables,
            encoding="cp1252",
            **pipes,
        )

    def python(self, *arguments, status=0, **variables):
        """What it printed, on standard output and on standard error."""
        with self.start(*arguments, **variables) as process:
            try:
                output, errors = process.communicate(timeout=240)
            finally:
                process.kill()
        assert process.returncode == status, output + errors
        return output, errors

    def kortbord(self, line, *more, **options):
        return self.python("-P", "-m", "config", *line.split(), *more, **options)


@pytest.fixture(scope="session")
def wine():
    """Keeps Wine's services running. They would hold the pipes of a command that started them."""
    with Windows(ROOT).start("-uc", "import sys; print(sys.platform); sys.stdin.read()") as first:
        assert first.stdout.readline() == "win32\n"
        yield


@pytest.fixture
def windows(wine, tmp_path):
    (folder := tmp_path / "Mine første bots").mkdir()
    return Windows(folder)
