"""Which kind of bot a file is, and the command that runs it."""

import codecs
import os
import re
import shutil
import sys
from pathlib import Path

from games.bots.bot import BadBot

RUNNER = Path(__file__).with_name("runner.py")
_BINDS_CHOOSE = re.compile(rb"^(def choose\b|choose\s*[:=]|from .* import .*\bchoose\b)", re.M)


def is_python_bot(path: Path, content: bytes) -> bool:
    """Whether the file is a Python bot: any `.py` file but an executable with no `choose`."""
    is_script = os.access(path, os.X_OK) and _interpreter(content)
    return path.suffix.lower() == ".py" and (not is_script or bool(_BINDS_CHOOSE.search(content)))


def python_command(path: Path) -> list[str]:
    # -P keeps the runner's folder off the import path; -B leaves no __pycache__ in the bot's.
    return [sys.executable, "-P", "-B", str(RUNNER), str(path)]


def executable_command(path: Path, content: bytes) -> list[str]:
    if not os.access(path, os.X_OK):
        raise BadBot(f"{path.name} is neither a .py file nor executable. Run chmod +x on it.")
    interpreter = _interpreter(content)
    match interpreter:
        case ["/usr/bin/env", program] if program.isalnum() and not shutil.which(program):
            raise BadBot(f"{path.name} needs {program}, which is not on the PATH.")
        case [program, *_] if not shutil.which(program):
            raise BadBot(f"{path.name} needs {program}, which is not installed.")
    return [*interpreter, str(path)]


def _interpreter(content: bytes) -> list[str]:
    """The `#!` line, read here because the kernel trips over a byte order mark or a CRLF."""
    found = re.match(rb"#!([^\r\n\0]+)", content.removeprefix(codecs.BOM_UTF8))
    return os.fsdecode(found[1]).strip().split(maxsplit=1) if found else []
