"""Reading Django's WSGI responses in chunks, so that no thread waits for a client."""

from collections.abc import Callable, Iterable
from typing import IO, Any

from a2wsgi.wsgi import build_environ

from games.api.waiter import PendingResponse

PIECE_BYTES = 1 << 16


class WsgiResponse:
    """A WSGI response. The constructor runs the view, so call it and `read_next` on a thread."""

    status: int
    headers: list[tuple[bytes, bytes]]

    def __init__(self, application: Callable[..., Any], scope: Any, body: IO[bytes]) -> None:
        body.seek(0)
        self._response = application(build_environ(scope, body), self._start)  # type: ignore[arg-type]
        self._chunks = iter(self._response)
        self.has_more = True
        self.piece = b""
        """The part of the body that was read last."""
        self.pending = self._response if isinstance(self._response, PendingResponse) else None
        self.read_next()

    def complete(self, response: Any) -> None:
        """Replace a pending response with the real one, keeping the middleware's headers."""
        own = _encoded(response.items())
        replaced = {b"Content-Length", b"Content-Type", *dict(own)}
        self.status = response.status_code
        self.headers = [header for header in self.headers if header[0] not in replaced] + own
        if response.streaming:
            self._response, self._chunks, self.has_more = response, iter(response), True
        else:
            self.piece = response.content
            self.headers.append((b"Content-Length", b"%d" % len(self.piece)))

    def read_next(self) -> None:
        """Read the next piece, and close the response if it was the last."""
        piece = bytearray()
        try:
            for chunk in self._chunks:
                piece += chunk
                if len(piece) >= PIECE_BYTES:
                    break
            else:
                self.close()
        except BaseException:
            self.close()
            raise
        self.piece = bytes(piece)

    def close(self) -> None:
        if self.has_more:
            self.has_more = False
            self._response.close()

    def _start(self, status: str, headers: list[tuple[str, str]]) -> None:
        self.status = int(status[:3])
        self.headers = _encoded(headers)


def _encoded(headers: Iterable[tuple[str, str]]) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin1"), text.strip().encode("latin1")) for name, text in headers]
