"""ASGI message types, and reading a request's body from them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

from django.conf import settings

from players.common.refusals import RequestTimeout

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Disconnected(BaseException):
    """The client has disconnected. Like a cancellation, views should not catch it."""


async def receive_in_time(receive: Receive) -> Message:
    """The next message. A client that has lost its network would otherwise be awaited for ever."""
    try:
        async with asyncio.timeout(settings.IDLE_SECONDS):
            return await receive()
    except TimeoutError:
        raise too_long_silent() from None


def too_long_silent() -> RequestTimeout:
    return RequestTimeout(f"The server has received nothing for {settings.IDLE_SECONDS:g} s.")


class Body:
    """A request's body. It is read on the event loop, so that a slow client holds no thread."""

    def __init__(self, receive: Receive, file: IO[bytes]) -> None:
        self.file = file
        self._receive, self._has_more = receive, True

    async def read_up_to(self, limit: int) -> bool:
        """Read until the body ends or exceeds `limit`. Returns whether it was within the limit."""
        while self._has_more and self.file.tell() <= limit:
            message = await receive_in_time(self._receive)
            if message["type"] == "http.disconnect":
                raise Disconnected
            self.file.write(message.get("body", b""))
            self._has_more = message.get("more_body", False)
        return self.file.tell() <= limit

    def move_to(self, file: IO[bytes]) -> None:
        self.file.seek(0)
        file.write(self.file.read())
        self.file = file
