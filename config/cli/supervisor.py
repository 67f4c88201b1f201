"""Running several roles as child processes that start and stop together."""

import logging
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Self

import click

from players.common.processes import KORTBORD, child_process

SECONDS_TO_STOP = 5
SECONDS_BETWEEN_STARTS = 3

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The supervisor was told to stop."""


class RoleProcess:
    """One `kortbord` subcommand, running as a child."""

    def __init__(self, name: str, arguments: Sequence[object], pass_fds: Sequence[int]) -> None:
        self.name = name
        self._command, self._pass_fds = [*KORTBORD, *map(str, arguments)], pass_fds
        self._cleanup = ExitStack()
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = self._cleanup.enter_context(
            child_process(
                self._command, stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=self._pass_fds
            )
        )

    def kill(self) -> None:
        """Kill the process and its descendants. An interrupted job is run again later."""
        self._cleanup.close()


class Supervisor:
    def __init__(self) -> None:
        self._children: list[RoleProcess] = []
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
        self._children.append(RoleProcess(name, arguments, pass_fds))

    def start_workers(self, processes: int) -> None:
        # Two workers, so that a bot's reply in a live match never queues behind bulk work.
        self.start("live worker", "worker", "--queue", "live", "--workers", max(2, processes))
        self.start("bulk worker", "worker", "--queue", "bulk", "--workers", processes)

    def pause(self, *, restarting: bool = True) -> None:
        """Sleep briefly, then handle any child that has exited. Raises `Stopped` after a signal."""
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
