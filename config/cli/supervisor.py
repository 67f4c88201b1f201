"""Running several roles as child processes that start and stop together."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from typing import Self

import click

SUPERVISED = "KORTBORD_SUPERVISED"
SECONDS_TO_STOP = 5
SECONDS_BETWEEN_STARTS = 3

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The supervisor was told to stop."""


@dataclass
class Child:
    name: str
    arguments: Sequence[object]
    pass_fds: Sequence[int] = ()

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            # -P keeps the working folder, and any config.py in it, off the import path.
            [sys.executable, "-P", "-m", "config", *map(str, self.arguments)],
            env=os.environ | {SUPERVISED: "1"},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            pass_fds=self.pass_fds,
            start_new_session=True,
        )

    def kill(self) -> None:
        """With all that it started. A task that is cut short is simply done again."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Supervisor:
    def __init__(self) -> None:
        self._children: list[Child] = []
        self._told_to_stop = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._on_signal)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_error: object) -> bool:
        for child in self._children:
            child.process.terminate()
        give_up = time.monotonic() + SECONDS_TO_STOP
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, give_up - time.monotonic()))
            child.kill()
        return kind is Stopped

    def start(self, name: str, *arguments: object, pass_fds: Sequence[int] = ()) -> None:
        child = Child(name, arguments, pass_fds)
        child.start()
        self._children.append(child)

    def start_workers(self, processes: int) -> None:
        # Two workers, so that a bot's reply in a live match never queues behind bulk work.
        self.start("live worker", "worker", "--queue", "live", "--workers", max(2, processes))
        self.start("bulk worker", "worker", "--queue", "bulk", "--workers", processes)

    def pause(self, *, restarting: bool = True) -> None:
        """Wait a moment and see to any child that has died. Raises when it is time to stop."""
        time.sleep(0.1)
        if self._told_to_stop:
            raise Stopped
        for child in self._children:
            if (status := child.process.poll()) is None:
                continue
            if not restarting:
                raise click.ClickException(f"The {child.name} exited with status {status}.")
            if time.monotonic() - child.started > SECONDS_BETWEEN_STARTS:
                logger.warning("The %s exited with status %d. Restarting it.", child.name, status)
                child.kill()
                child.start()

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
