"""Whether this server's workers can run uploads, and the sandboxed bot for an upload."""

import logging
import shutil
import socket
from dataclasses import replace

from django.conf import settings

from games.arena.parallel import cores
from games.bots.process.launch import RUNTIMES
from games.bots.process.sandbox import self_test
from games.bots.process.sandbox.bot import StoredBot
from games.bots.process.sandbox.limits import SandboxFault
from games.models import SandboxSelfTest
from players.models import Player, Version
from players.refusals import NoSandbox, UploadsOff

logger = logging.getLogger(__name__)


def is_needed() -> bool:
    return bool(settings.UPLOADS or settings.BOT_SETTINGS.sandbox)


def run_self_test(bulk_workers: int | None = None) -> None:
    """Test this worker's sandbox, and record the result for the web server.

    The same test also runs before a bot starts, so a wrong record cannot let a bot run.
    """
    if obstacle := self_test.obstacle(
        settings.BOT_SETTINGS.private, settings.BOT_SETTINGS.packages
    ):
        logger.error("This worker will run no untrusted code. %s", obstacle)
    elif bulk_workers:  # One of a machine's two pools is enough.
        _try_runtimes()
    found: dict[str, object] = {
        "obstacle": obstacle or "",
        "programs": [name for name in RUNTIMES if shutil.which(name) or offers(name)],
    }
    if bulk_workers:
        found["workers"] = min(bulk_workers, cores())
    SandboxSelfTest.objects.update_or_create(host=socket.gethostname(), defaults=found)


def _try_runtimes() -> None:
    for name in RUNTIMES:
        try:
            self_test.check_runtime(name, settings.BOT_SETTINGS)
        except SandboxFault as fault:
            logger.error("Bots that need %s will wait until it works. %s", name, fault)


def check_uploads_are_taken() -> None:
    if not settings.UPLOADS:
        raise UploadsOff
    # Only the latest result counts, because a removed machine never updates its own.
    if (latest := SandboxSelfTest.objects.order_by("at").last()) and latest.obstacle:
        raise NoSandbox(f"This server cannot run uploads. {latest.obstacle}")


def offers(program: str) -> bool:
    """Whether some worker has ever had this runtime when it started."""
    return any(
        program in found for found in SandboxSelfTest.objects.values_list("programs", flat=True)
    )


def parallel_matches() -> int:
    """How many matches the latest worker's machine can play at once. Others may be gone."""
    latest = SandboxSelfTest.objects.order_by("at").last()
    return latest.workers if latest else 1


def bot_of(player: Player, number: int, seconds: float | None = None) -> StoredBot:
    """An upload's bot. `seconds` shortens the server's limit for a move."""
    version = Version.objects.filter(player=player, number=number)

    def fetch() -> bytes:
        return bytes(version.values_list("source__content", flat=True).get())

    usual = settings.BOT_SETTINGS
    limits = replace(usual, seconds=min(usual.seconds, seconds or usual.seconds))
    return StoredBot(version.get().file_name, fetch, limits)
