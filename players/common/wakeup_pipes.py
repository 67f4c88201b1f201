"""Waking other processes on this machine, where there is no Redis to do it.

A listener blocks on a named pipe, which costs an idle server far less than polling. A notification
carries no data and may be lost, so a listener still polls now and then.
"""

import errno
import os
import select
import time
import uuid
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.02
"""The longest sleep on a file system that has no named pipes."""

_own: set[Path] = set()


class WakeupPipe:
    def __init__(self, folder: Path, name: str) -> None:
        self._pipe: int | None = None
        draft = folder / f"{uuid.uuid4()}.draft"
        with suppress(OSError):
            os.mkfifo(draft)
            # Open it before renaming, or `notify` would delete it as having no listener.
            self._pipe = os.open(draft, os.O_RDWR | os.O_NONBLOCK)
            _own.add(draft.rename(draft.with_suffix(f".{name}.pipe")))

    def wait(self, seconds: float) -> None:
        """Block until a notification or the timeout. One sent since the last wait counts."""
        if self._pipe is None:
            time.sleep(min(seconds, POLL_SECONDS))
        elif select.select([self._pipe], [], [], seconds)[0]:
            os.read(self._pipe, 1 << 16)


def notify(folder: Path, name: str, *, in_this_process: bool = True) -> None:
    """Write to every pipe of this name, and remove the pipes that have no listener."""
    for path in folder.glob(f"*.{name}.pipe"):
        if path in _own and not in_this_process:
            continue
        try:
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as pipe:
                pipe.write(b"!")
        except OSError as error:
            if error.errno == errno.ENXIO:
                path.unlink(missing_ok=True)
