"""What differs between Windows and other systems. Both branches define the same names."""

import multiprocessing
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

IS_WINDOWS = sys.platform == "win32"
PIPE_BYTES = 1 << 16

if sys.platform != "win32":
    import select

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    SYSTEM_VARIABLES = ("HOME", "LANG", "LC_ALL", "PATH", "TMPDIR")
    """The environment variables that ordinary programs need."""
    VENV_PYTHON = "bin/python"
    PROGRAM_EXTENSIONS: tuple[str, ...] = ()
    """The extensions that make a file a program, whatever it contains."""
    DETACHED: dict[str, Any] = {"start_new_session": True}
    """The options of `Popen` for a process that outlives this one and its terminal."""
    REMOVE_FOLDER = ("/bin/sh", "-c", 'read line; rm -rf -- "$0"')
    """A command that removes the folder in its next argument when its input closes."""

    # Leads the child's process group, and kills the group when its own input closes. That happens
    # when the parent ends, even by SIGKILL. If a member is stopped then, the group gets SIGHUP.
    _WATCHDOG = ("/bin/sh", "-c", "trap '' HUP; read line; kill -s KILL 0")

    def worker_context() -> multiprocessing.context.ForkContext:
        """How workers start. A new interpreter would import from the user's working folder."""
        return multiprocessing.get_context("fork")

    def start_group(
        command: Sequence[str], stack: ExitStack, **options: Any
    ) -> subprocess.Popen[bytes]:
        """Start a command, whose processes are killed when the stack or this process ends."""
        quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": {}}
        watchdog = subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0, **quiet)
        stack.callback(_kill_group, stack.enter_context(watchdog).pid)
        return subprocess.Popen(command, process_group=watchdog.pid, **options)

    def _kill_group(leader: int) -> None:
        # macOS refuses to signal a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)

    class PipeSelector(selectors.PollSelector):
        """Waits for the output pipes of a process from `start_group`."""

        def watch(self, pipe: Any, callback: object) -> None:
            os.set_blocking(pipe.fileno(), False)
            self.register(pipe, selectors.EVENT_READ, callback)

    def read_pipe(fd: int) -> bytes:
        """Read what has arrived, or raise `BlockingIOError`. The end of the stream is empty."""
        return os.read(fd, PIPE_BYTES)

    class InputPipe:
        """A child's standard input. Sending never blocks, even if the child does not read."""

        def __init__(self, selector: PipeSelector) -> None:
            # This process keeps the child's end too, to see what the child has not read.
            self.child_end, self._fd = os.pipe()
            os.set_blocking(self._fd, False)
            self._selector, self._unsent, self._unread = selector, bytearray(), select.poll()
            self._unread.register(self.child_end, select.POLLIN)

        @property
        def has_unread(self) -> bool:
            return bool(self._unsent or self._unread.poll(0))

        def send(self, data: bytes) -> None:
            was_waiting = bool(self._unsent)
            self._unsent += data
            if not was_waiting and not self._write():
                self._selector.register(self._fd, selectors.EVENT_WRITE, self._write_rest)

        def close(self) -> None:
            os.close(self.child_end)
            os.close(self._fd)

        def _write(self) -> bool:
            """Write as much as fits, and say whether that was all."""
            with suppress(BlockingIOError):
                del self._unsent[: os.write(self._fd, self._unsent)]
            return not self._unsent

        def _write_rest(self, fd: int) -> None:
            if self._write():
                self._selector.unregister(fd)

else:
    import _winapi
    import ctypes
    import struct
    import time
    from asyncio import windows_utils
    from multiprocessing.connection import wait
    from queue import Queue
    from threading import Thread

    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
    SYSTEM_VARIABLES = (
        *("APPDATA", "COMSPEC", "LOCALAPPDATA", "PATH", "PATHEXT", "SYSTEMDRIVE", "SYSTEMROOT"),
        *("TEMP", "TMP", "USERNAME", "USERPROFILE", "WINDIR"),
    )
    VENV_PYTHON = "Scripts/python.exe"
    PROGRAM_EXTENSIONS = (".exe", ".bat", ".cmd")
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW}
    # It waits a second, as Windows cannot remove a folder in which a process still runs.
    _REMOVE = "sys.stdin.read(); time.sleep(1); shutil.rmtree(sys.argv[1], ignore_errors=True)"
    REMOVE_FOLDER = (sys.executable, "-IS", "-c", f"import shutil, sys, time; {_REMOVE}")

    _CREATE_SUSPENDED, _EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 0x4, 9, 0x2000
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which only LimitFlags is set
    _JOB_LIMITS = struct.pack("2qI2NIN2I6Q4N", 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)

    def worker_context() -> multiprocessing.context.SpawnContext:
        os.environ["PYTHONSAFEPATH"] = "1"
        return multiprocessing.get_context("spawn")

    def start_group(
        command: Sequence[str], stack: ExitStack, **options: Any
    ) -> subprocess.Popen[bytes]:
        # The group is a job object. Handles fit in the C int that ctypes passes by default.
        kernel = ctypes.windll.kernel32
        job = _checked(kernel.CreateJobObjectW(None, None))
        stack.callback(_winapi.CloseHandle, job)
        limits = (_EXTENDED_LIMIT_INFORMATION, _JOB_LIMITS, len(_JOB_LIMITS))
        _checked(kernel.SetInformationJobObject(job, *limits))
        # It starts suspended, so that it can start no process before it is in the job.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        child = windows_utils.Popen(command, creationflags=flags, **options)
        stack.callback(child.kill)
        _checked(kernel.AssignProcessToJobObject(job, int(child._handle)))
        ctypes.windll.ntdll.NtResumeProcess(int(child._handle))
        return child

    def _checked(result: int) -> int:
        if not result:
            raise ctypes.WinError()
        return result

    class PipeSelector(selectors.SelectSelector):
        # Windows' `select` takes only sockets. `wait` takes the pipes that asyncio's Popen makes.

        def watch(self, pipe: Any, callback: object) -> None:
            self.register(pipe, selectors.EVENT_READ, callback)

        def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
            if not (pipes := [key.fileobj for key in self.get_map().values()]):
                time.sleep(timeout or 0)
            return [(self.get_key(pipe), selectors.EVENT_READ) for pipe in wait(pipes, timeout)]

    def read_pipe(fd: int) -> bytes:
        try:
            if not (size := _winapi.PeekNamedPipe(fd)[0]):
                raise BlockingIOError
        except BrokenPipeError:
            return b""
        reading, _status = _winapi.ReadFile(fd, min(size, PIPE_BYTES), overlapped=True)
        reading.GetOverlappedResult(True)
        return reading.getbuffer()

    class InputPipe:
        # A write to a pipe may always block, so a thread makes it.

        def __init__(self, selector: PipeSelector) -> None:
            self.child_end, self._fd = os.pipe()
            self._queue: Queue[bytes | None] = Queue()
            Thread(target=self._write_all, daemon=True).start()

        @property
        def has_unread(self) -> bool:
            return bool(self._queue.unfinished_tasks)

        def send(self, data: bytes) -> None:
            self._queue.put(data)

        def close(self) -> None:
            os.close(self.child_end)  # This makes a blocked write fail.
            self._queue.put(None)

        def _write_all(self) -> None:
            with suppress(OSError):
                for data in iter(self._queue.get, None):
                    while data:
                        data = data[os.write(self._fd, data) :]
                    os.fsync(self._fd)  # This returns when the child has read everything.
                    self._queue.task_done()
            os.close(self._fd)
