"""A bot in a file, played in a child process. That contains accidents; it is no sandbox."""

import hashlib
import time
from pathlib import Path
from typing import Self

from games.bots.bot import BadBot, BotFailure
from games.bots.process import dialogue, launch
from games.bots.process.pipes import BotProcess, Echo, Exited
from games.engine.game import View
from players.common.text import printable, shortened

DEFAULT_SECONDS = 5.0
STARTUP_SECONDS = 2.0
"""Added to the time limit for loading a Python file, and for an executable's first move."""

LONGEST_REASON = 4000


class FileChanged(BadBot, BotFailure):
    """The file's content is not the one that was asked for."""


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class FileBot:
    """A `Bot` that returns a legal move or raises `BotFailure`. Use it from one thread at a time.

    Its process starts on first use, and again whenever the last one died or fell out of step.
    """

    def __init__(
        self,
        path: Path,
        seconds: float = DEFAULT_SECONDS,
        digest: str | None = None,
        *,
        echo: Echo | None = None,
    ) -> None:
        self.path = path.absolute()
        self.seconds = seconds
        self.digest = digest
        self._echo = echo
        self._child: BotProcess | None = None
        self._is_python = self._has_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __call__(self, view: View, legal_moves: list[str], rng_seed: int) -> str:
        try:
            return self._ask(self._running(), view, legal_moves, rng_seed)
        except FileChanged:
            raise
        except BadBot as error:
            raise BotFailure(str(error)) from None

    def start(self) -> None:
        """Load the bot now, raising `BadBot` if it cannot be."""
        self._running()

    def close(self) -> None:
        """Kill the bot's process and those that it started."""
        child, self._child = self._child, None
        if child:
            child.close()

    def _running(self) -> BotProcess:
        if self._child and self._child.alive:
            return self._child
        self.close()
        content = self._content()
        self._is_python, self._has_answered = launch.is_python_bot(self.path, content), False
        self._child = child = self._spawn(content)
        if self._is_python:
            try:
                # The child is sent the bytes that were checked, as the file may change meanwhile.
                dialogue.load_python(child, content, self._deadline(STARTUP_SECONDS))
            except BaseException as error:
                self.close()
                if not isinstance(error, BotFailure | Exited | TimeoutError):
                    raise
                heading = f"{self.path.name} could not be loaded."
                raise BadBot(self._reason(child, error, heading)) from None
        return child

    def _content(self) -> bytes:
        name = printable(self.path.name)
        try:
            content = self.path.read_bytes()
        except OSError as error:
            raise BadBot(f"{name} cannot be read: {error.strerror}.") from None
        if self.digest and hashlib.sha256(content).hexdigest() != self.digest:
            self.close()
            raise FileChanged(f"The file {name} has changed since this player was tied to it.")
        return content

    def _spawn(self, content: bytes) -> BotProcess:
        path = self.path.resolve()  # A linked bot runs where it lives, among its own files.
        if self._is_python:
            command = launch.python_command(path)
        else:
            command = launch.executable_command(path, content)
        try:
            return BotProcess(command, path.parent, self._echo)
        except OSError as error:
            raise BadBot(printable(f"{self.path.name} cannot be run: {error.strerror}.")) from None

    def _ask(self, child: BotProcess, view: View, legal_moves: list[str], rng_seed: int) -> str:
        ask = dialogue.ask_python if self._is_python else dialogue.ask_executable
        starting = not (self._is_python or self._has_answered)
        deadline = self._deadline(STARTUP_SECONDS if starting else 0)
        try:
            move = ask(child, view, legal_moves, rng_seed, deadline)
        except dialogue.CleanFailure as failure:
            raise BotFailure(self._reason(child, failure)) from None
        except BaseException as error:
            # Restart the bot, or its late answer would be taken for the next move's.
            self.close()
            if isinstance(error, Exited) and error.status == 0 and self._has_answered:
                # A program that answers once and ends was still on its way out when asked again.
                return self(view, legal_moves, rng_seed)
            if not isinstance(error, BotFailure | Exited | TimeoutError):
                raise
            raise BotFailure(self._reason(child, error)) from None
        finally:
            child.tail = ""
        if starting and self.digest:
            self._content()  # Check the digest again, as the system read the file afterwards.
        self._has_answered = not self._is_python
        return move

    def _deadline(self, extra: float) -> float:
        return time.monotonic() + self.seconds + extra

    def _reason(self, child: BotProcess, error: Exception, heading: str = "") -> str:
        match error:
            case TimeoutError():
                reason = f"The bot did not answer within {self.seconds:g} s."
                if not self._is_python:
                    reason += " An answer is a move alone on a line, ended and flushed."
            case Exited():
                reason = f"The bot {error}."
            case _:
                reason = str(error)
        if heading:
            reason = heading + ("\n" if "\n" in reason else " ") + reason
        if printed := child.tail.strip():
            reason += f"\nThe last that it printed:\n{printed}"
        return shortened(printable(reason), LONGEST_REASON)
