"""Answering the calls that a bot's filter holds back. seccomp_unotify(2) has the layouts."""

import select
import struct
import sys
from collections.abc import Callable
from contextlib import suppress

if sys.platform != "win32":  # `import kortbord` imports this module everywhere.
    import fcntl

RECEIVE, SEND = 0xC0502100, 0xC0182101
REQUEST = struct.Struct("=Q8xi60x")  # its id, and the number of the call
RESPONSE = struct.Struct("=QqiI")  # the id, a result, an error and flags
GO_ON = 1


def answer(listener: int, refusal_of: Callable[[int], int]) -> bool:
    """Answer a waiting call with the errno that `refusal_of` gives its number, or 0 to allow it.

    False once the process has ended, when asking for a call would block for ever.
    """
    (waiting := select.poll()).register(listener, select.POLLIN)
    events = dict(waiting.poll(0)).get(listener, 0)
    if not events & select.POLLIN:
        return not events & select.POLLHUP
    # A signal may have interrupted the bot's call, or killed its thread, or interrupted this one.
    with suppress(FileNotFoundError, InterruptedError):
        fcntl.ioctl(listener, RECEIVE, request := bytearray(REQUEST.size))
        id, call = REQUEST.unpack(request)
        refusal = refusal_of(call)
        fcntl.ioctl(listener, SEND, RESPONSE.pack(id, 0, -refusal, 0 if refusal else GO_ON))
    return True
