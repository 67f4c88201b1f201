"""A bot in a file, a folder or a zip, played in child processes."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from games.bots.bot import BadBot, BotFailure, BotForfeit, MoveRequest, SeatContext, StatefulBot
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
QUIET_MOVES = 20
"""A bot is sent questions ahead after this many moves with no failure and no print.

What it prints comes by a pipe of its own, and could then be shown with another match's failure.
"""

_BOT_ERRORS = (BotFailure, Exited, TooSlow)


class FileBot(StatefulBot):
    """Returns a legal move or raises `BotFailure`. Use it from one thread at a time.

    A process starts on first use, and again whenever the last one died or fell out of step. A seat
    forfeits once the processes that it lost in one match have taken the limit for loading to start.
    That bounds what its failures cost the server. No failure counts against another match.
    """

    _may_exit_after_a_move = True

    def __init__(self, path: Path, settings: BotSettings, digest: str | None = None) -> None:
        self.path = path.absolute()
        self.settings = settings
        self.digest = digest
        self.notes: list[str] = []
        """Likely mistakes that were found when the bot was last loaded."""
        self._name = printable(self.path.resolve().name if path.name in ("", "..") else path.name)
        self._package: Package | None = None
        self._unpacked = ExitStack()
        self._protocols: dict[int, BotProtocol] = {}
        self._quiet_moves = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        if context.used.restarts >= self.settings.load_seconds:  # Its caller has gone on.
            raise BotForfeit(self._forfeit_notice)
        try:
            return self._ask(view, legal_moves, seed, context)
        except FileChanged:
            raise
        except (BadBot, BotFailure) as error:
            reason = printable(str(error))
        if context.used.restarts >= self.settings.load_seconds:
            raise BotForfeit(shortened(f"{reason}\n{self._forfeit_notice}", LONGEST_REASON))
        raise BotFailure(shortened(reason, LONGEST_REASON))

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
    def start_seconds(self) -> float:
        """The longest that one of its running processes took to start."""
        return max((protocol.start_seconds for protocol in self._protocols.values()), default=0)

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
                protocol.correct_move_times(move_requests)
            else:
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

    @property
    def _forfeit_notice(self) -> str:
        return (
            "The bot is not started again in this match, as it has spent "
            f"{self.settings.load_seconds:g} s on starts that ended in a failure."
        )

    def _stop(self, process_index: int) -> None:
        self.is_ahead = False
        if protocol := self._protocols.pop(process_index, None):
            protocol.process.close()

    def _running(self, context: SeatContext) -> BotProtocol:
        if (running := self._protocols.get(context.process_index)) and (
            self.is_ahead or running.process.alive or self._must_answer(running, context)
        ):
            return running
        self._stop(context.process_index)
        began = time.perf_counter()
        program, process = self._spawn()
        protocol = self._protocols[context.process_index] = (
            JsonLinesProtocol(process, self.settings, program.history)
            if program.source is None
            else PythonProtocol(process, self.settings)
        )
        protocol.count_start(time.perf_counter() - began, context)
        if isinstance(protocol, PythonProtocol) and program.source is not None:
            with self._loading(protocol, context, "could not be loaded"):
                # The child is sent the bytes that were checked, as the file may change meanwhile.
                self.notes = protocol.load(program.source, context)
            process.pause()
        return protocol

    def _must_answer(self, protocol: BotProtocol, context: SeatContext) -> bool:
        """Whether it is this seat's failure if the process has exited since its last answer."""
        return not self._may_exit_after_a_move and protocol.last_answered == context.id

    def _excuses_exit(self, protocol: BotProtocol, context: SeatContext, exited: Exited) -> bool:
        """Whether the process was still exiting from its last answer, and may be asked again."""
        if not protocol.has_answered or self._must_answer(protocol, context):
            return False
        is_other_match = protocol.last_answered != context.id
        return exited.status == 0 or (is_other_match and protocol.process.has_unread_input)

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
            self.is_ahead, protocol.last_answered = protocol.is_ahead, context.id
        except RecoverableFailure as failure:
            self.is_ahead = False
            protocol.process.pause()
            raise BotFailure(self._reason(protocol, failure)) from None
        except BaseException as error:
            is_excused = isinstance(error, Exited) and self._excuses_exit(protocol, context, error)
            # Restart the bot, or its late answer would be taken for the next move's.
            self._stop(context.process_index)
            if is_excused:
                return FileBot._ask(self, view, legal_moves, seed, context)
            if not isinstance(error, _BOT_ERRORS):
                raise
            self._charge_start(protocol, context, error)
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
            self._charge_start(protocol, context, error)
            raise BadBot(self._reason(protocol, error, f"{self._name} {verdict}.")) from None

    def _charge_start(self, lost: BotProtocol, context: SeatContext, error: Exception) -> None:
        is_late = isinstance(error, TooSlow) and error.task == "load"
        context.used.restarts += self.settings.load_seconds if is_late else lost.start_seconds

    def _reason(self, protocol: BotProtocol, error: Exception, heading: str = "") -> str:
        reason = f"The bot {error}." if isinstance(error, Exited) else str(error)
        reason = shortened(reason, 2 * LONGEST_REASON)
        if heading:
            reason = heading + ("\n" if "\n" in reason else " ") + reason
        if printed := protocol.process.tail.strip():
            reason += f"\nThe last that it printed:\n{printed}"
        remarks = protocol.process.remarks_on(reason)
        if (package := self._package) and package.root and package.home != package.folder:
            reason = reason.replace(f"{package.root}{os.sep}", "")  # Nobody can look in there.
        return shortened(printable(reason + remarks), LONGEST_REASON)
