"""Stopping a command at a moment when what it has done can be saved."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from players.common.platforms import STOP_SIGNALS


@contextmanager
def interruptible() -> Iterator[None]:
    """Make a request to stop, or a terminal that closes, unwind as Ctrl-C does."""
    with _handled_by(signal.default_int_handler):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a request to stop until the block is done."""
    asked: list[object] = []
    with _handled_by(lambda *signalled: asked.append(signalled)):
        yield
    if asked:
        raise KeyboardInterrupt


@contextmanager
def _handled_by(handler: Callable[..., object]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
