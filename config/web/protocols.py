"""uvicorn's protocols, with limits for clients that send nothing, read nothing or flood.

They extend uvicorn's own classes, so uvicorn is pinned to one minor version.
"""

import asyncio
import re

from django.conf import settings
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import CloseCode, Frame, Opcode, PayloadTooBig

from config.web.messages import too_long_silent
from config.web.sockets import as_json, error_message
from players.common.refusals import BodyTooLarge, Refusal, Throttled, Unavailable

SOCKET_PATH = re.compile("/api/v1/play/?", re.I)
LINGER_SECONDS = 1
MOST_FRAMES = 2000
"""The most frames in a second, and in one message. Pings count, unlike in the rate limit."""


class WriteTimeout(asyncio.Protocol):
    """Drops a connection whose client has stopped reading. `close` would wait for it for ever."""

    _write_timer: asyncio.TimerHandle | None = None
    transport: asyncio.Transport

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(0)

    def pause_writing(self) -> None:
        super().pause_writing()
        loop = asyncio.get_running_loop()
        self._write_timer = loop.call_later(3 * settings.IDLE_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()


class HttpProtocol(WriteTimeout, H11Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Start the keep-alive timer. uvicorn starts it only after a response."""
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(
            settings.IDLE_SECONDS, self.timeout_keep_alive_handler
        )

    def data_received(self, data: bytes) -> None:
        """Keep the timer running until the headers are complete, and not only to the first byte."""
        self.conn.receive_data(data)
        self.handle_events()

    def _should_upgrade(self) -> bool:
        """Any other request with an `Upgrade` header is answered as if it had none."""
        return self._get_upgrade() == b"websocket" and bool(
            SOCKET_PATH.fullmatch(self.scope["path"])
        )


class WebSocketProtocol(WriteTimeout, WebSocketsSansIOProtocol):
    """Also sends the API's error message in the cases where uvicorn ends the connection."""

    _second = _frames_in_second = 0
    _has_failed = False

    def data_received(self, data: bytes) -> None:
        if not self._has_failed:
            super().data_received(data)

    def handle_events(self) -> None:
        if (second := int(self.loop.time())) != self._second:
            self._second, self._frames_in_second = second, 0
        self._frames_in_second += len(self.conn.events)
        if max(self._frames_in_second, len(self.frames)) <= MOST_FRAMES:
            super().handle_events()
        else:
            detail = f"A socket may send {MOST_FRAMES:,} frames in a second, or in one message."
            self._fail(Throttled(detail, retry_after=1))

    def handle_parser_exception(self) -> None:
        if isinstance(self.conn.parser_exc, PayloadTooBig):
            self._fail(
                BodyTooLarge(f"A message may have {self.config.ws_max_size:,} bytes at most.")
            )
        else:
            super().handle_parser_exception()

    def keepalive_timeout(self) -> None:
        self._write_error(too_long_silent())
        super().keepalive_timeout()

    def shutdown(self) -> None:
        self._write_error(Unavailable("The server is stopping. Connect again.", retry_after=1))
        super().shutdown()

    def _fail(self, refusal: Refusal) -> None:
        """Send the error, and discard what arrives for a moment before closing.

        Closing with unread input would reset the connection, and the client could lose the error.
        """
        self._write_error(refusal)
        self.conn.fail(CloseCode.POLICY_VIOLATION)
        self.transport.write(b"".join(self.conn.data_to_send()))
        self._has_failed = self.close_sent = True
        self.transport.resume_reading()
        self.close_timer = self.loop.call_later(LINGER_SECONDS, self.transport.close)

    def _write_error(self, refusal: Refusal) -> None:
        if self.handshake_complete and not (self.close_sent or self.transport.is_closing()):
            frame = Frame(Opcode.TEXT, as_json(error_message(refusal)).encode())
            self.transport.write(frame.serialize(mask=False))
