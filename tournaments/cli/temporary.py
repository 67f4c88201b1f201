"""A temporary server for one tournament. All its files are deleted afterwards."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, Popen, TimeoutExpired, run
from tempfile import TemporaryDirectory
from typing import TextIO

from games.bots.process.settings import BotSettings
from games.cli.interrupts import uninterrupted
from games.client.errors import ClientError
from games.client.transport import Log, Transport
from games.rules import child_environment
from players.common.processes import KORTBORD, child_process
from tournaments.cli.entrants import BotFile

ORGANISER = "organiser"
SECONDS_TO_START = 180
SECONDS_TO_STOP = 20

# Settings that are not passed on, as they are meant for another server, perhaps with real data.
FOREIGN = re.compile(r"DATABASE_URL|REDIS_URL|ALLOWED_HOSTS|SECRET_KEY|(KORTBORD|CELERY)_.*")
INHERITED = ("KORTBORD_BOT_POOL_MB", "KORTBORD_LEASE_SECONDS")


class TemporaryTransport(Transport):
    """A transport that forwards its server's log while it waits, and raises if it exits."""

    def __init__(
        self, url: str, key: str, log: Log, server: Popen[bytes], server_log: TextIO
    ) -> None:
        super().__init__(url, key, log)
        self._server, self._server_log = server, server_log

    def wait(self, seconds: float) -> None:
        super().wait(seconds)
        if lines := self._server_log.read().strip():
            self._log(lines)
        if self._server.poll() is not None:
            raise ClientError("The temporary server stopped before the tournament was over.")


@contextmanager
def temporary_server(
    files: Iterable[BotFile], settings: BotSettings, workers: int | None, log: Log
) -> Iterator[Transport]:
    stack = ExitStack()
    try:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="kortbord-")))
        (own_bots := folder / "bots" / f"@{ORGANISER}").mkdir(parents=True)
        for file in files:
            (own_bots / file.bot).symlink_to(file.path)
        environment = _environment(folder, settings)
        output = stack.enter_context((folder / "log").open("ab"))
        serve = [*KORTBORD, "serve", "--port", "0", *([f"--workers={workers}"] if workers else [])]
        server = stack.enter_context(
            child_process(serve, env=environment, stdin=DEVNULL, stdout=output, stderr=output)
        )
        stack.callback(_stop, server)
        server_log = stack.enter_context((folder / "log").open(errors="replace"))
        key = _create_organiser(environment)
        url = _await_address(server, server_log)
        yield stack.enter_context(closing(TemporaryTransport(url, key, log, server, server_log)))
    finally:
        # Delay a further Ctrl-C until the clean-up has finished.
        with uninterrupted():
            stack.close()


def _environment(folder: Path, settings: BotSettings) -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if k in INHERITED or not FOREIGN.fullmatch(k)}
    return (
        kept
        | settings.as_environment()
        | child_environment()
        | {
            "KORTBORD_HOME": str(folder / "home"),
            "KORTBORD_BOTS_DIR": str(folder / "bots"),
            "KORTBORD_LOG_LEVEL": "WARNING",
            "TMPDIR": str(folder),  # Workers and bots leave files there when they are killed.
        }
    )


def _create_organiser(environment: dict[str, str]) -> str:
    command = [*KORTBORD, "account", "create", ORGANISER, "--organiser"]
    created = run(command, env=environment, stdin=DEVNULL, capture_output=True, text=True)
    if created.returncode:
        raise _did_not_start(created.stderr)
    return created.stdout


def _await_address(server: Popen[bytes], server_log: TextIO) -> str:
    text, give_up = "", time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < give_up:
        if serving := re.search(r"is serving at (http\S+) .*\n", text):
            return serving[1]
        time.sleep(0.05)
        text += server_log.read()
    raise _did_not_start(text + server_log.read())


def _did_not_start(output: str) -> ClientError:
    last_line = output.strip().rpartition("\n")[2].removeprefix("Error: ")
    return ClientError(f"The temporary server did not start. {last_line}")


def _stop(server: Popen[bytes]) -> None:
    """Give the server the chance to stop by itself, before it is killed."""
    server.terminate()
    with suppress(TimeoutExpired):
        server.wait(SECONDS_TO_STOP)
