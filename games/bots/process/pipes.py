"""Trading lines with a bot's process, in a way that the bot cannot block."""

import os
import selectors
import signal
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE

from players.common.processes import child_process

Echo = Callable[[str], None]
"""Is shown what a bot prints, as it arrives."""

INHERITED = ("HOME", "LANG", "LC_ALL", "PATH", "TMPDIR")
LONGEST_LINE = 1 << 20
TAIL_LENGTH = 1000
PIPE_BYTES = 1 << 16
EXIT_CHECK_SECONDS = 0.05


class Exited(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(
            f"exited with status {status}"
            if status >= 0
            else f"was killed by signal {-status} ({signal.strsignal(-status)})"
        )
        self.status = status


class BotProcess:
    def __init__(self, command: Sequence[str], folder: Path, echo: Echo | None = None) -> None:
        self.tail = ""
        """The end of what it has printed beside its answers."""
        self._echo = echo
        self._lines: deque[str] = deque()
        self._partial = self._unsent = b""
        with ExitStack() as stack:
            pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
            self._process = process = stack.enter_context(
                child_process(command, cwd=folder, env=_environment(), **pipes)
            )
            assert process.stdin
            assert process.stdout
            assert process.stderr
            self._stdin = process.stdin.fileno()
            os.set_blocking(self._stdin, False)
            self._selector = stack.enter_context(selectors.PollSelector())
            self._selector.register(process.stdout, selectors.EVENT_READ, self._read_answers)
            self._selector.register(process.stderr, selectors.EVENT_READ, self._read_prints)
            self._cleanup = stack.pop_all()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._cleanup.close()

    def send(self, line: str) -> None:
        """Queue a line. What the pipe has no room for is written during `receive`."""
        if not self._unsent:
            self._selector.register(self._stdin, selectors.EVENT_WRITE, self._write)
        self._unsent += line.encode() + b"\n"
        self._write(self._stdin)

    def receive(self, deadline: float) -> str:
        """The next line of standard output. Raises `TimeoutError` or `Exited`."""
        while not self._lines:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            # Ask whether it has exited. Its pipe cannot tell, since a grandchild may hold it open.
            status = self._process.poll()
            busy = self._pump(min(left, EXIT_CHECK_SECONDS) if status is None else 0)
            if status is not None and not busy:
                raise Exited(status)
        return self._lines.popleft()

    def unread(self) -> list[str]:
        """Take the lines that have already arrived."""
        self._pump(0)
        lines = list(self._lines)
        self._lines.clear()
        return lines

    def note(self, printed: str) -> None:
        """Keep and pass on what the bot printed that is no answer."""
        self.tail = (self.tail + printed)[-TAIL_LENGTH:]
        if self._echo and printed:
            self._echo(printed)

    def _pump(self, seconds: float) -> bool:
        ready = self._selector.select(seconds)
        for key, _events in ready:
            key.data(key.fd)
        return bool(ready)

    def _write(self, fd: int) -> None:
        try:
            self._unsent = self._unsent[os.write(fd, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = b""
        if not self._unsent:
            self._selector.unregister(fd)

    def _read_answers(self, fd: int) -> None:
        # The end of the stream also ends a line.
        data = self._read(fd) or (b"\n" if self._partial else b"")
        *lines, partial = (self._partial + data).split(b"\n")
        self._lines += map(_text, lines)
        self._partial = partial[:LONGEST_LINE]

    def _read_prints(self, fd: int) -> None:
        self.note(_text(self._read(fd)))

    def _read(self, fd: int) -> bytes:
        if not (data := os.read(fd, PIPE_BYTES)):
            self._selector.unregister(fd)
        return data


def _environment() -> dict[str, str]:
    """A bot's environment, which has no keys or database addresses.

    The hash seed is fixed, so that a bot that loops over a set makes the same moves every time.
    """
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return inherited | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def _text(printed: bytes) -> str:
    return printed.decode("utf-8-sig", errors="replace")
