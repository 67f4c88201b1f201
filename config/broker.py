"""The embedded broker: kombu's filesystem transport, without half-written files or polling."""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from players.common import wakeup_pipes

STALE_SECONDS = 60
POLL_SECONDS = 1


class Channel(filesystem.Channel):
    # Fanout needs exchange files, which processes that start together can read half-written.
    supports_fanout = False

    def _put(self, queue: str, payload: Any, **_options: Any) -> None:  # type: ignore[override]
        """Write the message under a temporary name that readers ignore, then rename it."""
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))
        wakeup_pipes.notify(draft.parent, queue)


class Transport(filesystem.Transport):
    Channel = Channel
    _pipe: wakeup_pipes.WakeupPipe | None = None

    def drain_events(self: Any, connection: Any, timeout: Any = None, **_options: Any) -> None:
        """Deliver a message, or sleep until notified of one. A worker reads only one queue."""
        if self._pipe is None:
            [queue] = self._callbacks
            self._pipe = wakeup_pipes.WakeupPipe(
                Path(self.client.transport_options["data_folder_in"]), queue
            )
        try:
            self.cycle.get(self._deliver)
        except Empty:
            self._pipe.wait(POLL_SECONDS)
            raise TimeoutError from None


def remove_stale_files(folder: Path) -> None:
    """Remove temporary files left by killed processes, and old unread messages."""
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            if file.suffix != ".pipe" and abs(time.time() - file.stat().st_mtime) > STALE_SECONDS:
                file.unlink()
