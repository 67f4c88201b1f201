"""Trading lines with a bot's process, in a way that the bot cannot block."""

import os
import signal
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from subprocess import PIPE
from typing import Any

from games.bots.process.deadlines import Deadline
from games.bots.process.settings import Echo
from games.rules import child_environment
from players.common.platforms import SYSTEM_VARIABLES, InputPipe, PipeSelector, read_pipe
from players.common.processes import child_process

LONGEST_LINE = 1 << 20
TAIL_LENGTH = 3000  # Java and Node say what went wrong at the top of a long trace.
EXIT_CHECK_SECONDS = 0.05
READ_CHECK_SECONDS = 0.01


class Exited(Exception):
    def __init__(self, status: int) -> None:
        # Windows documents the status of a crash in hexadecimal, such as 0xc0000135.
        super().__init__(
            f"exited with status {status if status < 256 else hex(status)}"
            if status >= 0
            else f"was killed by signal {-status} ({signal.strsignal(-status)})"
        )
        self.status = status


class BotProcess:
    memory_seen = 0
    """Its bytes when they were last measured, if they ever are."""

    def __init__(
        self, command: Sequence[str], folder: Path, echo: Echo | None, **options: Any
    ) -> None:
        """`options` are `Popen`'s."""
        self.tail = ""
        """The end of what it has printed beside its answers."""
        self._echo = echo
        self._lines: deque[str] = deque()
        self._partial = b""
        with ExitStack() as stack:
            self._selector = stack.enter_context(PipeSelector())
            self._input = stack.enter_context(closing(InputPipe(self._selector)))
            streams = {"stdin": self._input.child_end, "stdout": PIPE, "stderr": PIPE}
            options = {"env": _environment()} | streams | options
            self._process = stack.enter_context(child_process(command, cwd=folder, **options))
            self._selector.watch(self._process.stdout, self._read_answers)
            self._selector.watch(self._process.stderr, self._read_prints)
            self._cleanup = stack.pop_all()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def has_unread_input(self) -> bool:
        return self._input.has_unread

    def close(self) -> None:
        self._cleanup.close()

    def deadline(self, seconds: float, task: str, on_wait: Callable[[], None]) -> Deadline:
        """Start the time that it has for a task."""
        return Deadline(seconds, task, on_wait)

    def pause(self) -> None:
        """Say that it has no task until the next deadline."""

    def remarks_on(self, reason: str) -> str:
        """What the way in which it is run adds to the reason for a failure."""
        return ""

    def send(self, line: str, end: bytes = b"\n") -> None:
        """Queue a line. What the pipe has no room for is written during `receive`."""
        self._input.send(line.encode() + end)

    def receive(self, deadline: Deadline) -> str:
        """The next line of standard output. Raises `TooSlow` or `Exited`."""
        line = self.next_line(deadline)
        deadline.check_use()
        return line

    def next_line(self, deadline: Deadline) -> str:
        """As `receive`, for a line that is not the end of its task."""
        while not self._lines:
            self._wait(deadline, EXIT_CHECK_SECONDS)
        return self._lines.popleft()

    def await_reading(self, deadline: Deadline, is_answer: Callable[[str], object]) -> None:
        """Wait until it has read what was sent, or has answered without. Raises like `receive`."""
        while self.has_unread_input:
            while self._lines:
                if is_answer(self._lines[0]):
                    return
                self.note(self._lines.popleft() + "\n")
            try:
                self._wait(deadline, READ_CHECK_SECONDS)
            except Exited:
                if self.has_unread_input:
                    raise
        deadline.check_use()

    def unread(self) -> list[str]:
        """Take the lines that have already arrived."""
        self._pump(0)
        lines = list(self._lines)
        self._lines.clear()
        return lines

    def take_prints(self) -> None:
        """Pass on what it printed just before its answer, which came by another pipe."""
        self._pump(0)

    def note(self, printed: str) -> None:
        """Keep and pass on what the bot printed that is no answer."""
        self.tail = (self.tail + printed)[-TAIL_LENGTH:]
        if self._echo and printed:
            self._echo(printed)

    def _wait(self, deadline: Deadline, at_most: float) -> None:
        seconds = min(deadline.seconds_left(), at_most)
        # Ask whether it has exited. Its pipe cannot tell, since a grandchild may hold it open.
        status = self._process.poll()
        if not self._pump(seconds if status is None else 0) and status is not None:
            raise Exited(status)
        deadline.on_wait()

    def _pump(self, seconds: float) -> bool:
        ready = self._selector.select(seconds)
        for key, _events in ready:
            key.data(key.fd)
        return bool(ready)

    def _read_answers(self, fd: int) -> None:
        if (data := self._read(fd)) is None:
            data = b"\n" if self._partial else b""  # The end of the stream also ends a line.
        lines, newline, partial = (self._partial + data).rpartition(b"\n")
        if newline:
            self._lines += _text(lines).split("\n")
        self._partial = partial[:LONGEST_LINE]

    def _read_prints(self, fd: int) -> None:
        self.note(_text(self._read(fd) or b""))

    def _read(self, fd: int) -> bytes | None:
        """None at the end of the stream."""
        try:
            if data := read_pipe(fd):
                return data
        except BlockingIOError:
            return b""  # The bot has read its own output.
        self._selector.unregister(fd)
        return None


def _environment() -> dict[str, str]:
    """A bot's environment, which has no keys or database addresses.

    The hash seed is fixed, so that a bot that loops over a set makes the same moves every time.
    """
    inherited = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
    inherited |= child_environment()
    return inherited | {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def _text(printed: bytes) -> str:
    return printed.decode(errors="replace").replace("\ufeff", "")  # Any line may have this mark.
