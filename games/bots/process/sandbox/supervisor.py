"""A bot's process in the sandbox. It runs only while it is waited for, and is watched then."""

import errno
import json
import os
import selectors
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import TimeoutExpired

from games.bots.bot import BadBot
from games.bots.process.bank import threads_of
from games.bots.process.deadlines import Deadline
from games.bots.process.pipes import BotProcess
from games.bots.process.sandbox import limits, listener
from games.bots.process.sandbox.hints import hints_on
from games.bots.process.sandbox.limits import MEGABYTE, OverLimit, SandboxFault
from games.bots.process.sandbox.monitor import LOOK_SECONDS, ProcessorDeadline, ResourceMonitor
from games.bots.process.sandbox.runtimes import spec_for
from games.bots.process.sandbox.spec import CANNOT_RUN, LISTENER, LaunchSpec
from games.bots.process.settings import BotSettings
from players.common.scratch import scratch_folder

LAUNCHER = (sys.executable, "-P", "-m", "games.bots.process.sandbox.launcher")
LAUNCH_SECONDS = 120
CALL_BACK_SECONDS = 0.25


class SandboxedProcess(BotProcess):
    def __init__(
        self, command: Sequence[str], root: Path, folder: Path, settings: BotSettings
    ) -> None:
        """Raises `BadBot` or `SandboxFault` unless the command is running in the sandbox."""
        if sys.platform != "linux":
            raise SandboxFault("The sandbox needs Linux. On Windows, use WSL.")
        self._root, self._folder = root, folder
        self._is_stopped = self._has_too_many_threads = False
        self._printed, self._next_call_back = 0, 0.0
        self._exec_call: int | None = None
        try:
            with ExitStack() as stack:
                spare = stack.enter_context(scratch_folder())
                spec = spec_for(command, root, folder, settings, spare)
                if refusal := self._launch(spec, settings, stack):
                    raise _cannot_run(Path(spec.command[0]), root, refusal)
                self._everything = stack.pop_all()
        except (OSError, TimeoutExpired) as error:
            raise SandboxFault(f"The sandbox did not start: {error}") from None
        self._monitor = ResourceMonitor(self._process, settings)
        self.pause()

    def close(self) -> None:
        self._everything.close()

    def deadline(self, seconds: float, task: str, on_wait: Callable[[], None]) -> Deadline:
        if self._is_stopped:
            self._is_stopped, self._printed = False, 0
            self._signal(signal.SIGCONT)
        return ProcessorDeadline(self._monitor, seconds, task, partial(self._call_back, on_wait))

    def pause(self) -> None:
        self._is_stopped, self.memory_seen = True, self._monitor.memory
        self._signal(signal.SIGSTOP)

    def remarks_on(self, reason: str) -> str:
        hints = hints_on(reason, self._root, self._folder, self._monitor.settings)
        if self._has_too_many_threads:
            hints.append(f"A bot may have {limits.THREADS} threads in the sandbox.")
        return "".join(f"\n{hint}" for hint in hints)

    def _launch(self, spec: LaunchSpec, settings: BotSettings, stack: ExitStack) -> int:
        """The errno with which the system refused to run the command, or 0."""
        channel, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with channel:
            with far_end:
                launch = [*LAUNCHER, json.dumps(spec._asdict()), str(fd := far_end.fileno())]
                own = {k: v for k, v in os.environ.items() if k in ("PATH", "PYTHONPATH")}
                super().__init__(launch, Path("/"), settings.echo, env=own, pass_fds=[fd])
            stack.callback(super().close)
            channel.settimeout(LAUNCH_SECONDS)
            said, fds, _flags, _address = socket.recv_fds(channel, 1, 1)
            if said == LISTENER and fds:
                stack.callback(os.close, fds[0])
                self._selector.register(fds[0], selectors.EVENT_READ, self._answer_call)
                give_up = time.monotonic() + LAUNCH_SECONDS
                while self._exec_call is None and self.alive and time.monotonic() < give_up:
                    self._pump(LOOK_SECONDS)
            said = channel.recv(100)
        if self._exec_call is None:
            self._process.wait(LAUNCH_SECONDS)
            self._pump(0)
            cause = self.tail.strip().rpartition("\n")[-1] or f"status {self._process.returncode}"
            raise SandboxFault(f"The sandbox did not start: {cause}")
        return int(said.removeprefix(CANNOT_RUN) or 0)

    def _call_back(self, on_wait: Callable[[], None]) -> None:
        """Call it now and then, with the bot stopped, as nothing watches the bot meanwhile."""
        if time.monotonic() >= self._next_call_back:
            self._signal(signal.SIGSTOP)
            on_wait()
            self._signal(signal.SIGCONT)
            self._next_call_back = time.monotonic() + CALL_BACK_SECONDS

    def _answer_call(self, fd: int) -> None:
        if not listener.answer(fd, self._refusal_of):
            self._selector.unregister(fd)

    def _refusal_of(self, call: int) -> int:
        """The first call is the launcher's `execve`, and the only one. The others make threads."""
        if self._exec_call is None:
            self._exec_call = call
            return 0
        if call == self._exec_call:
            return errno.EPERM
        self._has_too_many_threads = len(threads_of(self.pid)) >= limits.THREADS
        return errno.EAGAIN if self._has_too_many_threads else 0

    def _read(self, fd: int) -> bytes | None:
        data = super()._read(fd)
        self._printed += len(data or b"")
        if self._printed > limits.OUTPUT_BYTES:
            raise OverLimit(
                f"The bot printed more than {limits.OUTPUT_BYTES // MEGABYTE} MB at once."
            )
        return data

    def _signal(self, number: int) -> None:
        if self._process.returncode is None:  # or its id may be another process's by now
            os.kill(self.pid, number)


def _cannot_run(program: Path, root: Path, number: int) -> Exception:
    if not program.is_relative_to(root):
        return SandboxFault(f"{program} cannot be run in the sandbox: {os.strerror(number)}.")
    if os.statvfs(root).f_flag & os.ST_NOEXEC:
        return SandboxFault("No program may run in the temporary folder. Set TMPDIR to another.")
    return BadBot(
        f"{program.name} cannot be run: {os.strerror(number)}. Is it static, and for Linux?"
    )
