"""A bot file that plays in the sandbox, or not at all."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from games.bots.bot import BadBot, MissingRuntime, SeatContext
from games.bots.process import packages
from games.bots.process.files import FileBot
from games.bots.process.launch import Program
from games.bots.process.packages import FileChanged, Package
from games.bots.process.pipes import BotProcess
from games.bots.process.sandbox import self_test
from games.bots.process.sandbox.limits import SandboxFault
from games.bots.process.sandbox.supervisor import SandboxedProcess
from games.bots.process.settings import BotSettings
from games.engine.game import View
from players.common.scratch import scratch_folder


class NotLaunched(BadBot):
    """None of the bot's own code has run."""


class SandboxedBot(FileBot):
    """Raises `SandboxFault` where the sandbox does not hold."""

    _may_exit_after_a_move = False  # Each start would bring it more time than a move does.

    def _ask(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        try:
            return super()._ask(view, legal_moves, seed, context)
        except MissingRuntime as error:
            message = f"A bot needs {error.program}, which is not installed on the worker."
            raise SandboxFault(message) from error
        except NotLaunched as error:
            raise SandboxFault(str(error)) from None  # The same files started when it was tried.

    def _spawn(self) -> tuple[Program, BotProcess]:
        try:
            return super()._spawn()
        except (FileChanged, MissingRuntime):
            raise
        except BadBot as error:
            self.close()
            raise NotLaunched(str(error)) from None

    def _open(self, stack: ExitStack) -> Package:
        if obstacle := self_test.obstacle(self.settings.private, self.settings.packages):
            raise SandboxFault(obstacle)
        return stack.enter_context(packages.confined(self.path, self.digest))

    def _process(self, command: Sequence[str], package: Package) -> BotProcess:
        assert package.root
        self_test.check_runtime_of(command, self.settings)
        return SandboxedProcess(command, package.root, package.folder, self.settings)


class StoredBot(SandboxedBot):
    """One whose file is fetched when it is first needed."""

    def __init__(self, name: str, fetch: Callable[[], bytes], settings: BotSettings) -> None:
        super().__init__(Path(name), settings)
        self._fetch = fetch

    def _open(self, stack: ExitStack) -> Package:
        try:
            self.path = stack.enter_context(scratch_folder()) / self.path.name
            self.path.write_bytes(self._fetch())
        except OSError as error:
            raise SandboxFault(f"The bot's file cannot be written: {error}") from None
        return super()._open(stack)


def file_bot(path: Path, settings: BotSettings, digest: str | None = None) -> FileBot:
    """The bot at this path, in the sandbox if the settings say so."""
    return (SandboxedBot if settings.sandbox else FileBot)(path, settings, digest)
