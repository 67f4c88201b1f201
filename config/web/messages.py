"""ASGI message types, and reading a request's body from them."""

from collections.abc import Awaitable, Callable
from typing import IO, Any

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Disconnected(BaseException):
    """The client has disconnected. Like a cancellation, views should not catch it."""


class Body:
    """A request's body. It is read on the event loop, so that a slow client holds no thread."""

    def __init__(self, receive: Receive, file: IO[bytes]) -> None:
        self.file = file
        self._receive, self._has_more = receive, True

    async def read_up_to(self, limit: int) -> bool:
        """Read until the body ends or exceeds `limit`. Returns whether it was within the limit."""
        while self._has_more and self.file.tell() <= limit:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise Disconnected
            self.file.write(message.get("body", b""))
            self._has_more = message.get("more_body", False)
        return self.file.tell() <= limit

    def move_to(self, file: IO[bytes]) -> None:
        self.file.seek(0)
        file.write(self.file.read())
        self.file = file
