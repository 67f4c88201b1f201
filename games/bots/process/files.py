"""A bot in a file, a folder or a zip, played in child processes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from games.bots.bot import BadBot, BotFailure, Follower, Question, Sitting
from games.bots.process import launch, packages
from games.bots.process.blame import blaming
from games.bots.process.deadlines import TooSlow
from games.bots.process.dialogue import CleanFailure, Dialogue, ProgramDialogue, PythonDialogue
from games.bots.process.folders import digest_of
from games.bots.process.packages import FileChanged, Package
from games.bots.process.pipes import BotProcess, Exited
from games.bots.process.settings import BotSettings
from games.engine.game import View
from players.common.text import printable, shortened

LONGEST_REASON = 4000
RETRY_AFTER_LOADS = 10
"""A bot that ran out of time to load is not tried again for this many such limits."""
CALM_MOVES = 20
"""A bot is sent questions ahead after this many moves with no failure and no print.

What it prints comes by a pipe of its own, and could then be shown with another match's failure.
"""

_THE_BOTS_DOING = (BotFailure, Exited, TooSlow)


class FileBot(Follower):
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
        self._lanes: dict[int, Dialogue] = {}
        self._too_slow = (0.0, "")
        """Until when it is not started again, and why."""
        self._calm_moves = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __call__(self, view: View, legal_moves: list[str], seed: int, sitting: Sitting) -> str:
        try:
            return self._ask(view, legal_moves, seed, sitting)
        except FileChanged:
            raise
        except BadBot as error:
            raise BotFailure(shortened(printable(str(error)), LONGEST_REASON)) from None

    @property
    def wants_history(self) -> bool:
        return any(dialogue.wants_history for dialogue in self._lanes.values())

    @property
    def needs_history(self) -> bool:
        """Whether it has asked for it. A program is sent it without being able to."""
        return self.wants_history and any(type(d) is PythonDialogue for d in self._lanes.values())

    @property
    def interleaves(self) -> bool:
        if self._calm_moves < CALM_MOVES or self.settings.echo or not self._package:
            return False
        is_python = all(type(dialogue) is PythonDialogue for dialogue in self._lanes.values())
        return is_python and self._package.manifest.interleave

    @property
    def pids(self) -> list[int]:
        return [dialogue.process.pid for dialogue in self._lanes.values()]

    @property
    def memory_seen(self) -> int:
        return sum(dialogue.process.memory_seen for dialogue in self._lanes.values())

    def start(self, sitting: Sitting | None = None) -> None:
        """Load the bot now, raising `BadBot` if it cannot be."""
        sitting = sitting or Sitting()
        dialogue = self._running(sitting)
        if isinstance(dialogue, ProgramDialogue) and not dialogue.has_answered:
            with self._loading(dialogue, sitting, "could not start"):
                dialogue.prove_start(sitting)
            self._stop(sitting.lane)
            self._running(sitting)

    @contextmanager
    def sent_ahead(self, questions: Sequence[Question]) -> Iterator[None]:
        dialogue = self._lanes.get(lane := questions[0].sitting.lane)
        try:
            if isinstance(dialogue, PythonDialogue) and dialogue.process.alive:
                self.is_ahead = True
                dialogue.send_ahead(questions)
            yield
        finally:
            if self.is_ahead:  # Its answers would be taken for those to other questions.
                self._stop(lane)

    def close(self) -> None:
        """Kill the bot's processes and those that they started, and remove what was unpacked."""
        for lane in list(self._lanes):
            self._stop(lane)
        self._package = None
        self._unpacked.close()

    def _stop(self, lane: int) -> None:
        self.is_ahead = False
        if dialogue := self._lanes.pop(lane, None):
            dialogue.process.close()

    def _running(self, sitting: Sitting) -> Dialogue:
        if (running := self._lanes.get(sitting.lane)) and (self.is_ahead or running.process.alive):
            return running
        self._stop(sitting.lane)
        if (began := time.monotonic()) < self._too_slow[0]:
            raise BadBot(self._too_slow[1])
        program, process = self._spawn()
        if program.source is None:
            self._lanes[sitting.lane] = ProgramDialogue(process, self.settings, program.history)
        else:
            self._lanes[sitting.lane] = dialogue = PythonDialogue(process, self.settings)
            with self._loading(dialogue, sitting, "could not be loaded"):
                # The child is sent the bytes that were checked, as the file may change meanwhile.
                dialogue.load(program.source, sitting)
            process.rest()
        self.start_seconds = time.monotonic() - began
        return self._lanes[sitting.lane]

    def _spawn(self) -> tuple[launch.Program, BotProcess]:
        with blaming(self._name, "read"):
            self._package = package = self._package or self._open(self._unpacked)
            self._check_lone_file()
            program = launch.program_for(package, self.settings.python)
            self._check_lone_file()
        with blaming(self._name, "run"):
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

    def _ask(self, view: View, legal_moves: list[str], seed: int, sitting: Sitting) -> str:
        dialogue = self._running(sitting)
        had_answered, calm_moves, self._calm_moves = dialogue.has_answered, self._calm_moves, 0
        try:
            move = dialogue.ask(view, legal_moves, seed, sitting)
            if self.settings.echo:
                dialogue.process.take_prints()
            self._calm_moves = 0 if dialogue.process.tail else calm_moves + 1
            self.is_ahead = dialogue.is_ahead
        except CleanFailure as failure:
            self.is_ahead = False
            dialogue.process.rest()
            raise BotFailure(self._reason(dialogue, failure)) from None
        except BaseException as error:
            # Restart the bot, or its late answer would be taken for the next move's.
            self._stop(sitting.lane)
            if isinstance(error, Exited) and error.status == 0 and had_answered:
                # A program that answers once and ends was still on its way out when asked again.
                return FileBot._ask(self, view, legal_moves, seed, sitting)
            if not isinstance(error, _THE_BOTS_DOING):
                raise
            raise BotFailure(self._reason(dialogue, error)) from None
        finally:
            if not self.is_ahead:
                dialogue.process.rest()
                dialogue.process.tail = ""
        if dialogue.has_answered and not had_answered:
            with blaming(self._name, "read"):
                self._check_lone_file()  # again, as the system read the file after the last check
        return move

    @contextmanager
    def _loading(self, dialogue: Dialogue, sitting: Sitting, verdict: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._stop(sitting.lane)
            if not isinstance(error, _THE_BOTS_DOING):
                raise
            raise BadBot(self._reason(dialogue, error, f"{self._name} {verdict}.")) from None

    def _reason(self, dialogue: Dialogue, error: Exception, heading: str = "") -> str:
        reason = f"The bot {error}." if isinstance(error, Exited) else str(error)
        reason = shortened(reason, 2 * LONGEST_REASON)
        if heading:
            reason = heading + ("\n" if "\n" in reason else " ") + reason
        if printed := dialogue.process.tail.strip():
            reason += f"\nThe last that it printed:\n{printed}"
        remarks = dialogue.process.remarks_on(reason)
        if (package := self._package) and package.root and package.home != package.folder:
            reason = reason.replace(f"{package.root}/", "")  # a folder that nobody can look in
        reason = shortened(printable(reason + remarks), LONGEST_REASON)
        if isinstance(error, TooSlow) and error.task == "load":
            pause = RETRY_AFTER_LOADS * self.settings.load_seconds
            self._too_slow = (time.monotonic() + pause, reason)
        return reason
