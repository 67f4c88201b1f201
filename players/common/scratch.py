"""Temporary folders that are removed even if this process is killed."""

import atexit
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory, mkdtemp

from players.common.platforms import DETACHED, REMOVE_FOLDER


@contextmanager
def scratch_folder() -> Iterator[Path]:
    root = _root()
    root.mkdir(mode=0o700, exist_ok=True)  # The system clears out old temporary files.
    with TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


@cache
def _root() -> Path:
    root = mkdtemp(prefix="kortbord-")
    # Its input closes when this process and its forks have ended.
    cleaner = Popen([*REMOVE_FOLDER, root], stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, **DETACHED)
    atexit.register(_clean_up, cleaner, root)
    return Path(root)


def _clean_up(cleaner: Popen[bytes], root: str) -> None:
    shutil.rmtree(root, ignore_errors=True)
    cleaner.kill()
    cleaner.communicate()
