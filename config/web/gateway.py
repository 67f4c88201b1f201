"""The ASGI application. It runs Django's WSGI handler, and does a long poll's waiting itself.

Django's own ASGI handler holds a thread for each waiting request. Here a view that has nothing to
tell returns at once, its answer is dropped, and it runs again on a wake-up or at the timeout.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from threading import Event, Thread
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings

from config.errors import refusal_response
from config.web.heartbeat import keep_beating
from config.web.listener import listen
from config.web.waiters import Waiter, Waiters
from games.api.polling import SCOPE_KEY, Poll
from players.common.refusals import BodyTooLarge

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Disconnected(Exception):
    pass


class Gateway:
    def __init__(self, wsgi_application: Any) -> None:
        self._django: Any = WSGIMiddleware(wsgi_application, workers=settings.WEB_THREADS)
        self._waiters = Waiters()
        self._stopping = Event()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(receive, send)
        try:
            await self._serve(scope, await _read_body(receive), receive, send)
        except BodyTooLarge as refusal:
            response = refusal_response(refusal)
            headers = [(name.encode(), value.encode()) for name, value in response.items()]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": response.content})
        except Disconnected:
            pass

    def stop(self) -> None:
        """Stop the clocks and answer every parked poll, so that the server can exit."""
        self._stopping.set()
        self._waiters.wake_all()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        Thread(target=listen, args=(self._waiters, self._stopping), daemon=True).start()
        heartbeat = asyncio.create_task(keep_beating(self._django.executor, self._stopping))
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.stop()
        heartbeat.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    async def _serve(self, scope: Message, body: bytes, receive: Receive, send: Send) -> None:
        arrived = time.monotonic()
        # Django reads no body without a length, and a chunked request states none.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        headers.append((b"content-length", b"%d" % len(body)))
        with self._waiters.waiter() as waiter:
            poll = Poll(
                watch=partial(self._waiters.subscribe, waiter),
                take_place=partial(self._waiters.admit, waiter),
            )
            scope = {**scope, "headers": headers, SCOPE_KEY: poll}
            while not await self._answer(scope, body, send, arrived):
                poll.first_run = False
                await _park(waiter, receive, seconds=arrived + poll.wait - time.monotonic())

    async def _answer(self, scope: Message, body: bytes, send: Send, arrived: float) -> bool:
        """Run the view. False if it would rather wait, in which case nothing was sent."""
        poll: Poll = scope[SCOPE_KEY]
        poll.wait = 0
        answering = False

        async def replay_body() -> Message:
            return {"type": "http.request", "body": body}

        async def send_unless_waiting(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = self._stopping.is_set() or time.monotonic() >= arrived + poll.wait
            if answering:
                await send(message)

        await self._django(scope, replay_body, send_unless_waiting)
        return answering


async def _read_body(receive: Receive) -> bytes:
    """Read on the event loop, so that a slow client holds no thread either."""
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Disconnected
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > (limit := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            raise BodyTooLarge(f"A body may have {limit:,} bytes at most.")
    return bytes(body)


async def _park(waiter: Waiter, receive: Receive, seconds: float) -> None:
    # The body has been read, so the only message left to receive is a disconnect.
    disconnect = asyncio.ensure_future(receive())
    woken = asyncio.ensure_future(waiter.woken.wait())
    await asyncio.wait([disconnect, woken], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    woken.cancel()
    waiter.woken.clear()
    if not disconnect.cancel():
        raise Disconnected
