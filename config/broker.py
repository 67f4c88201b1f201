"""The embedded broker: kombu's filesystem transport, without its half-written files."""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

STALE_SECONDS = 60
QUICKEST_POLL, SLOWEST_POLL = 0.005, 0.05


class Channel(filesystem.Channel):
    # Only broadcasts need the exchange files, which processes that start together read torn.
    supports_fanout = False

    def _put(self, queue: str, payload: Any, **_options: Any) -> None:  # type: ignore[override]
        """Write under a name that no reader looks for, then rename."""
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
    polling_interval = 0.01


def remove_stale_files(folder: Path) -> None:
    """Remove the drafts of processes that were killed, and messages that nobody has read."""
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            if abs(time.time() - file.stat().st_mtime) > STALE_SECONDS:
                file.unlink()
