"""A bot in a file, a folder or a zip, played in child processes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from games.bots.bot import BadBot, BotFailure, MoveRequest, SeatContext, StatefulBot
from games.bots.process import launch, packages
from games.bots.process.deadlines import TooSlow
from games.bots.process.folders import digest_of
from games.bots.process.os_errors import os_errors_as_bad_bot
from games.bots.process.packages import FileChanged, Package
from games.bots.process.pipes import BotProcess, Exited
from games.bots.process.protocols import (
    BotProtocol,
    JsonLinesProtocol,
    PythonProtocol,
    RecoverableFailure,
)
from games.bots.process.settings import BotSettings
from games.engine.game import View
from players.common.text import printable, shortened

LONGEST_REASON = 4000
RETRY_AFTER_LOADS = 10
"""A bot that ran out of time to load is not tried again for this many such limits."""
QUIET_MOVES = 20
"""A bot is sent questions ahead after this many moves with no failure and no print.

What it prints comes by a pipe of its own, and could then be shown with another match's failure.
"""

_BOT_ERRORS = (BotFailure, Exited, TooSlow)


class FileBot(StatefulBot):
    """Returns a legal move or raises `BotFailure`. Use it from one thread at a time.

    A process starts on first use, and again whenever the last one died or fell out of step.
    """

    def __init__(self, path: Path, settings: BotSettings, digest: str | None = None) -> None:
        self.path = path.absolute()
        self.settings = settings
        self.digest = digest
        self.start_seconds = 0.0
        """How long its latest process took to start."""
        self._name = printable(self.path.resolve().name if path.name in ("", "..") else path.name)
        self._package: Package | None = None
        self._unpacked = ExitStack()
        self._protocols: dict[int, BotProtocol] = {}
        self._too_slow = (0.0, "")
        """Until when it is not started again, and why."""
        self._quiet_moves = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        try:
            return self._ask(view, legal_moves, seed, context)
        except FileChanged:
            raise
        except BadBot as error:
            raise BotFailure(shortened(printable(str(error)), LONGEST_REASON)) from None

    @property
    def wants_history(self) -> bool:
        return any(protocol.wants_history for protocol in self._protocols.values())

    @property
    def needs_history(self) -> bool:
        """Whether it has asked for it. A program is sent it without being able to."""
        return self.wants_history and any(
            type(d) is PythonProtocol for d in self._protocols.values()
        )

    @property
    def interleaves(self) -> bool:
        if self._quiet_moves < QUIET_MOVES or self.settings.echo or not self._package:
            return False
        is_python = all(type(protocol) is PythonProtocol for protocol in self._protocols.values())
        return is_python and self._package.manifest.interleave

    @property
    def pids(self) -> list[int]:
        return [protocol.process.pid for protocol in self._protocols.values()]

    @property
    def memory_seen(self) -> int:
        return sum(protocol.process.memory_seen for protocol in self._protocols.values())

    def start(self, context: SeatContext | None = None) -> None:
        """Load the bot now, raising `BadBot` if it cannot be."""
        context = context or SeatContext()
        protocol = self._running(context)
        if isinstance(protocol, JsonLinesProtocol) and not protocol.has_answered:
            with self._loading(protocol, context, "could not start"):
                protocol.prove_start(context)
            self._stop(context.process_index)
            self._running(context)

    @contextmanager
    def sent_ahead(self, move_requests: Sequence[MoveRequest]) -> Iterator[None]:
        protocol = self._protocols.get(process_index := move_requests[0].context.process_index)
        try:
            if isinstance(protocol, PythonProtocol) and protocol.process.alive:
                self.is_ahead = True
                protocol.send_ahead(move_requests)
            yield
        finally:
            if self.is_ahead:  # Its answers would be taken for those to other questions.
                self._stop(process_index)

    def close(self) -> None:
        """Kill the bot's processes and those that they started, and remove what was unpacked."""
        for process_index in list(self._protocols):
            self._stop(process_index)
        self._package = None
        self._unpacked.close()

    def _stop(self, process_index: int) -> None:
        self.is_ahead = False
        if protocol := self._protocols.pop(process_index, None):
            protocol.process.close()

    def _running(self, context: SeatContext) -> BotProtocol:
        if (running := self._protocols.get(context.process_index)) and (
            self.is_ahead or running.process.alive
        ):
            return running
        self._stop(context.process_index)
        if (began := time.monotonic()) < self._too_slow[0]:
            raise BadBot(self._too_slow[1])
        program, process = self._spawn()
        if program.source is None:
            self._protocols[context.process_index] = JsonLinesProtocol(
                process, self.settings, program.history
            )
        else:
            self._protocols[context.process_index] = protocol = PythonProtocol(
                process, self.settings
            )
            with self._loading(protocol, context, "could not be loaded"):
                # The child is sent the bytes that were checked, as the file may change meanwhile.
                protocol.load(program.source, context)
            process.pause()
        self.start_seconds = time.monotonic() - began
        return self._protocols[context.process_index]

    def _spawn(self) -> tuple[launch.Program, BotProcess]:
        with os_errors_as_bad_bot(self._name, "read"):
            self._package = package = self._package or self._open(self._unpacked)
            self._check_lone_file()
            program = launch.program_for(package, self.settings.python)
            self._check_lone_file()
        with os_errors_as_bad_bot(self._name, "run"):
            return program, self._process(program.command, package)

    def _open(self, stack: ExitStack) -> Package:
        return stack.enter_context(packages.opened(self.path, self.digest))

    def _process(self, command: Sequence[str], package: Package) -> BotProcess:
        return BotProcess(command, package.folder, self.settings.echo)

    def _check_lone_file(self) -> None:
        """Check the digest of a bot that runs in place, and so may change between two starts."""
        is_lone = self._package and not self._package.root
        if is_lone and self.digest and digest_of(self.path) != self.digest:
            self.close()
            raise FileChanged(self._name)

    def _ask(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        protocol = self._running(context)
        had_answered, quiet_moves, self._quiet_moves = protocol.has_answered, self._quiet_moves, 0
        try:
            move = protocol.ask(view, legal_moves, seed, context)
            if self.settings.echo:
                protocol.process.take_prints()
            self._quiet_moves = 0 if protocol.process.tail else quiet_moves + 1
            self.is_ahead = protocol.is_ahead
        except RecoverableFailure as failure:
            self.is_ahead = False
            protocol.process.pause()
            raise BotFailure(self._reason(protocol, failure)) from None
        except BaseException as error:
            # Restart the bot, or its late answer would be taken for the next move's.
            self._stop(context.process_index)
            if isinstance(error, Exited) and error.status == 0 and had_answered:
                # A program that answers once and ends was still on its way out when asked again.
                return FileBot._ask(self, view, legal_moves, seed, context)
            if not isinstance(error, _BOT_ERRORS):
                raise
            raise BotFailure(self._reason(protocol, error)) from None
        finally:
            if not self.is_ahead:
                protocol.process.pause()
                protocol.process.tail = ""
        if protocol.has_answered and not had_answered:
            with os_errors_as_bad_bot(self._name, "read"):
                self._check_lone_file()  # again, as the system read the file after the last check
        return move

    @contextmanager
    def _loading(self, protocol: BotProtocol, context: SeatContext, verdict: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._stop(context.process_index)
            if not isinstance(error, _BOT_ERRORS):
                raise
            raise BadBot(self._reason(protocol, error, f"{self._name} {verdict}.")) from None

    def _reason(self, protocol: BotProtocol, error: Exception, heading: str = "") -> str:
        reason = f"The bot {error}." if isinstance(error, Exited) else str(error)
        reason = shortened(reason, 2 * LONGEST_REASON)
        if heading:
            reason = heading + ("\n" if "\n" in reason else " ") + reason
        if printed := protocol.process.tail.strip():
            reason += f"\nThe last that it printed:\n{printed}"
        remarks = protocol.process.remarks_on(reason)
        if (package := self._package) and package.root and package.home != package.folder:
            reason = reason.replace(f"{package.root}/", "")  # a folder that nobody can look in
        reason = shortened(printable(reason + remarks), LONGEST_REASON)
        if isinstance(error, TooSlow) and error.task == "load":
            pause = RETRY_AFTER_LOADS * self.settings.load_seconds
            self._too_slow = (time.monotonic() + pause, reason)
        return reason
