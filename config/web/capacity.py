"""Keeping the process below its limit on open files, at which every request would fail."""

import logging
import resource
import socket
import time
from contextlib import suppress

from config.errors import refusal_response
from players.common.refusals import Unavailable

RESERVED_FILES = 48
"""Files reserved for the database, Redis and whatever a view opens."""

SPARE_CONNECTIONS = 48
"""Connections reserved for requests that do not wait, such as moves."""

AT_CAPACITY = "The server has all the connections that it can hold. Try again in a moment."

logger = logging.getLogger(__name__)
_next_warning = 0.0


def most_connections() -> int:
    return max(resource.getrlimit(resource.RLIMIT_NOFILE)[0] - RESERVED_FILES, RESERVED_FILES)


def too_many_connections() -> Unavailable:
    """The refusal for a caller when the server is full. It is logged once a minute at most."""
    global _next_warning
    if time.monotonic() >= _next_warning:
        _next_warning = time.monotonic() + 60
        logger.warning("Turning callers away, as open files are running out. Raise `ulimit -n`.")
    return Unavailable(AT_CAPACITY)


class LimitedListener(socket.socket):
    """A listening socket that answers 503 at once to connections above the limit."""

    def accept(self) -> tuple[socket.socket, object]:
        connection, address = super().accept()
        # A new file gets the lowest free descriptor, so its number shows how many are open.
        if connection.fileno() < most_connections():
            return connection, address
        response = refusal_response(too_many_connections())
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        with connection, suppress(OSError):
            connection.setblocking(False)
            connection.send(b"HTTP/1.1 503 Service Unavailable\r\n" + response.serialize())
            connection.recv(1 << 16)  # closing on an unread request would reset the connection
        raise BlockingIOError  # as if no connection had been pending
