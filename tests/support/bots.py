"""Bot files for tests."""

import shutil
import zipfile
from dataclasses import replace

import pytest

from games.bots.bot import SeatContext
from games.bots.process.files import FileBot
from games.bots.process.settings import BotSettings

TIMEOUT = 30
PATIENT = BotSettings(seconds=TIMEOUT, load_seconds=120)
TURN = ({"game": "lama"}, ["play 3", "play llama", "draw", "quit"], 7)
DRAWS = "def choose(view, legal_moves, rng):\n    return 'draw'\n"
FIRST = "def choose(view, legal_moves, rng):\n    return legal_moves[0]\n"
NODE_FIRST = """require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.parse(line).legal_moves[0]));
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


class LoneBot(FileBot):
    """A bot file that is asked for moves outside any match."""

    def __init__(self, path, digest=None, **settings):
        super().__init__(path, replace(PATIENT, **settings), digest)

    def allow(self, **limits):
        """Change limits, for the process that is running too."""
        vars(self.settings).update(limits)

    def __call__(self, view, legal_moves, seed, context=None):
        return super().__call__(view, legal_moves, seed, context or SeatContext())


def moves_of(path, count=1, **settings):
    with LoneBot(path, **settings) as bot:
        return [bot(*TURN) for _ in range(count)]


def write_files(folder, files):
    """Each is text, bytes or, for a zip, more files. One that starts with #! is executable."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            write_zip(path, content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            if path.read_bytes().startswith(b"#!"):
                path.chmod(0o755)
    return folder


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
