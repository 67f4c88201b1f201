"""The gateway, with an endless answer and clients that do not take it."""

import asyncio
import threading
from io import BytesIO
from itertools import repeat

from config.web.gateway import Gateway
from config.web.responses import PIECE_BYTES
from tests.support.api import eventually


class Endless:
    """A WSGI application. `/small` ends, and the others never do."""

    def __init__(self):
        self.pieces = self.closed = 0

    def __call__(self, environ, start_response):
        start_response("200 OK", [])
        return self._body(1 if environ["PATH_INFO"] == "/small" else 10**9)

    def _body(self, pieces):
        try:
            for piece in repeat(bytes(PIECE_BYTES), pieces):
                self.pieces += 1
                yield piece
        finally:
            self.closed += 1


class Client:
    def __init__(self, gateway, path, method="GET", reads=True):
        self.gone, self.stalled, self.reads = asyncio.Event(), asyncio.Event(), reads
        self._messages = [{"type": "http.request"}]
        scope = {"type": "http", "method": method, "path": path, "http_version": "1.1"}
        scope |= {"query_string": b"", "headers": []}
        self.request = asyncio.create_task(gateway(scope, self._receive, self._send))

    async def _receive(self):
        if not self._messages:
            await self.gone.wait()
        return self._messages.pop() if self._messages else {"type": "http.disconnect"}

    async def _send(self, message):
        if message.get("body") and not self.reads:
            self.stalled.set()
            await self.gone.wait()


def test_stalled_downloads_hold_no_thread_and_abandoned_ones_are_closed():
    async def scene():
        clients = [Client(gateway, "/large", reads=False) for _ in range(20)]
        await asyncio.gather(*(client.stalled.wait() for client in clients))
        await Client(gateway, "/small").request
        await Client(gateway, "/large", "HEAD").request
        for client in clients:
            client.gone.set()
            await client.request

    application = Endless()
    gateway = Gateway(application)
    asyncio.run(asyncio.wait_for(scene(), 60))
    eventually(lambda: application.closed == 22)
    assert application.pieces <= 2 * 22


def test_pages_that_take_all_their_threads_delay_no_move():
    def application(environ, start_response):
        if environ["PATH_INFO"] == "/slow":
            may_end.wait()
        start_response("200 OK", [])
        return BytesIO()

    async def scene():
        readers = [Client(gateway, "/slow") for _ in range(20)]
        for path in ("/healthz", "/api/v1/turns/", "/api/v1/moves", "/api/v1/matches/ID/moves/"):
            await Client(gateway, path).request
        assert not any(reader.request.done() for reader in readers)

    may_end, gateway = threading.Event(), Gateway(application)
    try:
        asyncio.run(asyncio.wait_for(scene(), 60))
    finally:
        may_end.set()
