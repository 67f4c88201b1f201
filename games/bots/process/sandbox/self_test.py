"""Finding out whether the sandbox holds on this machine, by trying to get out of it."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from games.bots.bot import BadBot, BotFailure
from games.bots.process.deadlines import TooSlow
from games.bots.process.launch import JAVA_FLAGS, JAVA_RUNNER
from games.bots.process.pipes import Exited
from games.bots.process.sandbox.limits import OverLimit, SandboxFault
from games.bots.process.sandbox.supervisor import SandboxedProcess
from games.bots.process.settings import BotSettings
from players.common.scratch import scratch_folder
from players.common.text import one_line

PROBE = Path(__file__).with_name("probe.py")
EXPECTED = "read its own files"
JAVA_SOURCE = "class Trial { public static void main(String[] a) { System.out.println(1); } }"
TRIALS = {
    "node": ("node", "--print", "1"),
    "java": ("java", "--version"),
    "javac": ("java", *JAVA_FLAGS, str(JAVA_RUNNER), "./Trial.java", "file"),
}
"""For each runtime, a command that prints a line if the runtime works."""

_held_for: set[tuple[Path | None, ...]] = set()
_started: set[tuple[str, str]] = set()


def obstacle(private: tuple[Path, ...] = (), packages: Path | None = None) -> str | None:
    """Why no untrusted code may run here, or None. It must not be able to read `private`.

    Only a success is remembered, as a failure may be the machine's passing trouble.
    """
    if (packages, *private) in _held_for:
        return None
    try:
        worked = _attempts_that_work(private, packages)
    except OverLimit as error:  # The watch on it has caught what the kernel should have refused.
        return f"The sandbox does not hold. {error}"
    except (BadBot, BotFailure, OSError, SandboxFault, TooSlow) as error:
        return one_line(str(error))
    if escapes := [name for name in worked if name != EXPECTED]:
        return one_line(f"The sandbox does not hold: a bot could {', '.join(escapes)}.")
    if not worked:
        return "The sandbox does not work: a bot could not read its own files."
    _held_for.add((packages, *private))
    return None


def check_runtime_of(command: Sequence[str], settings: BotSettings) -> None:
    """Apply `check_runtime` to a bot's command, if that runs Node or Java."""
    name = Path(command[0]).name
    if name in ("node", "java") and command[0] == shutil.which(name):
        check_runtime("javac" if str(JAVA_RUNNER) in command else name, settings)


def check_runtime(name: str, settings: BotSettings) -> None:
    """Raise `SandboxFault` if this runtime is installed, but fails in the sandbox without a bot."""
    program, *arguments = TRIALS[name]
    if (path := shutil.which(program)) and shutil.which(name) and (name, path) not in _started:
        with scratch_folder() as folder:
            (folder / "Trial.java").write_text(JAVA_SOURCE)
            try:
                _first_line([path, *arguments], folder, BotSettings(memory_mb=settings.memory_mb))
            except (BotFailure, TooSlow) as error:
                raise SandboxFault(f"{path} does not work in the sandbox. {error}") from None
        _started.add((name, path))


def _attempts_that_work(private: tuple[Path, ...], packages: Path | None) -> list[str]:
    with scratch_folder() as own, scratch_folder() as other:
        (target := other / "target").touch()
        arguments = (shutil.copy(PROBE, own), target, os.getpid(), *private)
        line = _first_line(
            [sys.executable, *map(str, arguments)], own, BotSettings(packages=packages)
        )
    return line.split("\t") if line else []


def _first_line(command: list[str], folder: Path, settings: BotSettings) -> str:
    with closing(SandboxedProcess(command, folder, folder, settings)) as process:
        try:
            return process.receive(process.deadline(30, "finish its trial", lambda: None))
        except Exited as error:
            raise SandboxFault(f"{command[0]} {error} in the sandbox. {process.tail}") from None
