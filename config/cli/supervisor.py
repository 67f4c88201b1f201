"""Running several roles as child processes that start and stop together."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import Self

import click

SUPERVISED = "KORTBORD_SUPERVISED"
SECONDS_TO_STOP = 5


class Stopped(Exception):
    """The supervisor was told to stop."""


class Supervisor:
    def __init__(self) -> None:
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._told_to_stop = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._on_signal)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_error: object) -> bool:
        for child in self._children.values():
            child.terminate()
        give_up = time.monotonic() + SECONDS_TO_STOP
        for child in self._children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, give_up - time.monotonic()))
            # Its work is in the database, so a task that is cut short is simply done again.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        return kind is Stopped

    def start(self, name: str, *arguments: object, pass_fds: Sequence[int] = ()) -> None:
        self._children[name] = subprocess.Popen(
            # -P keeps the working folder, and any config.py in it, off the import path.
            [sys.executable, "-P", "-m", "config", *map(str, arguments)],
            env=os.environ | {SUPERVISED: "1"},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            pass_fds=pass_fds,
            start_new_session=True,
        )

    def start_workers(self, processes: int) -> None:
        # Two workers, so that a bot's reply in a live match never queues behind bulk work.
        self.start("live worker", "worker", "--queue", "live", "--workers", max(2, processes))
        self.start("bulk worker", "worker", "--queue", "bulk", "--workers", processes)

    def pause(self) -> None:
        """Wait a moment. Raises if it is time to stop, or if a child has."""
        time.sleep(0.1)
        if self._told_to_stop:
            raise Stopped
        for name, child in self._children.items():
            if child.poll() is not None:
                raise click.ClickException(f"The {name} exited with status {child.returncode}.")

    def run_until_stopped(self) -> None:
        while True:
            self.pause()

    def _on_signal(self, *_signal: object) -> None:
        self._told_to_stop = True


def die_with_supervisor() -> None:
    """In a child: its standard input closes when the supervisor dies, even by SIGKILL."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(SUPERVISED, None):
        Thread(target=watch, daemon=True).start()
