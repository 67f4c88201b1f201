"""The ASGI application. It runs Django's WSGI handler, and does all the waiting itself.

Django's own ASGI handler holds a thread for each waiting request. Here a view that has to wait
returns a `PendingResponse` at once, and its coroutine is finished on the event loop.
"""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from io import BytesIO
from threading import Event, Thread
from typing import IO, Any

from django.conf import settings

from config.errors import refusal_response
from config.web import bodies, key_lookups
from config.web.heartbeat import run_heartbeat
from config.web.listener import listen
from config.web.messages import Body, Disconnected, Message, Receive, Send
from config.web.responses import WsgiResponse
from config.web.sockets import OpenSockets
from config.web.subscriptions import Subscriptions
from config.web.threads import ThreadPool, ThreadPools
from config.web.waiter import EventLoopWaiter
from games.api.waiter import SCOPE_KEY, RunAgain
from games.services import uploads
from players.common.refusals import Refusal, RequestTimeout

CLOSE_HEADER = (b"connection", b"close")


class Gateway:
    def __init__(self, wsgi_application: Any) -> None:
        self._django = wsgi_application
        self._threads = ThreadPools()
        self._subscriptions = Subscriptions()
        self._large_bodies = bodies.LargeBodies()
        self._sockets = OpenSockets(self._threads.play, self._subscriptions)
        self._stopping = Event()
        self._answering = 0
        self.room: Callable[[], float] = lambda: math.inf
        """How many more connections may stay open. The server sets this, as it tracks them."""

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._run_background_work(receive, send)
        if scope["type"] == "websocket":
            return await self._serve_socket(scope, receive, send)
        try:
            body = Body(receive, BytesIO())
            if await body.read_up_to(settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
                answer = await self._answer(scope, body.file, receive)
            else:
                answer = await self._answer_upload(scope, body, receive)
            await self._deliver(answer, receive, send, with_body=scope["method"] != "HEAD")
        except Refusal as refusal:
            response = refusal_response(refusal)
            headers = [(name.encode(), value.encode()) for name, value in response.items()]
            if isinstance(refusal, RequestTimeout):
                headers.append(CLOSE_HEADER)
            await send(self._start(refusal.status, headers))
            await send({"type": "http.response.body", "body": response.content})
        except Disconnected:
            pass

    def stop(self) -> None:
        """Stop the heartbeat and answer every waiting poll, so that the server can exit."""
        self._stopping.set()
        self._subscriptions.wake_all()

    async def _run_background_work(self, receive: Receive, send: Send) -> None:
        await receive()
        Thread(target=listen, args=(self._subscriptions, self._stopping), daemon=True).start()
        heartbeat = asyncio.create_task(run_heartbeat(self._threads, self._stopping))
        key_checks = asyncio.create_task(self._sockets.check_for_ever())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.stop()
        heartbeat.cancel()
        key_checks.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    async def _serve_socket(self, scope: Message, receive: Receive, send: Send) -> None:
        """Django answers the handshake as a request, so that its host and TLS checks apply."""
        await receive()
        scope = scope | {"method": "GET", "scheme": scope["scheme"].replace("ws", "http")}
        answer = await self._answer(scope, BytesIO(), receive)
        if answer.status == HTTPStatus.SWITCHING_PROTOCOLS:
            await send({"type": "websocket.accept"})
            with self._waiter_for(scope, receive) as waiter:
                await self._sockets.serve(waiter, receive, send)
        else:
            start = self._start(answer.status, answer.headers)
            await send(start | {"type": "websocket.http.response.start"})
            await send({"type": "websocket.http.response.body", "body": answer.piece})

    async def _answer_upload(self, scope: Message, body: Body, receive: Receive) -> WsgiResponse:
        """Read the rest of a large body, if Django accepts the request as an upload."""
        stated = dict(scope["headers"]).get(b"content-length", b"0")
        check = bodies.LargeBodyCheck(int(stated))
        answer = await self._answer(scope | {bodies.SCOPE_KEY: check}, BytesIO(), receive)
        if check.account is None:
            return answer
        with self._large_bodies.file_for(check.account) as file:
            body.move_to(file)
            if not await body.read_up_to(bodies.most_upload_bytes()):
                raise uploads.too_large()
            return await self._answer(scope, file, receive)

    async def _answer(self, scope: Message, body: IO[bytes], receive: Receive) -> WsgiResponse:
        """Run the view, and then its coroutine if it returned a `PendingResponse`."""
        # Django reads no body without a length, and a chunked request states none.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        headers.append((b"content-length", b"%d" % body.tell()))
        with self._waiter_for(scope, receive) as waiter:
            scope = {**scope, "headers": headers, SCOPE_KEY: waiter}
            while True:
                answer = await self._run_view(waiter.pool, scope, body)
                with suppress(RunAgain):
                    if answer.pending:
                        answer.complete(await answer.pending.finish())
                    return answer

    @contextmanager
    def _waiter_for(self, scope: Message, receive: Receive) -> Iterator[EventLoopWaiter]:
        waiter = EventLoopWaiter(
            self._threads,
            self._threads.for_request(scope["method"], scope["path"]),
            self._subscriptions,
            receive,
            self._is_at_capacity,
            self._stopping.is_set,
        )
        self._answering += 1
        try:
            yield waiter
        finally:
            self._answering -= 1
            self._subscriptions.remove(waiter)

    def _is_at_capacity(self) -> bool:
        """Whether no more polls can wait. Other requests end soon, so they count as free."""
        return self.room() + self._answering - self._subscriptions.admitted <= 0

    async def _run_view(self, pool: ThreadPool, scope: Message, body: IO[bytes]) -> WsgiResponse:
        answer: WsgiResponse | None = None
        if key_lookups.can_share(scope, body.tell()):
            answer = await self._threads.share(
                key_lookups.run_views, (self._django, scope, body), 1
            )
        return answer or await pool.call(WsgiResponse, self._django, scope, body)

    async def _deliver(
        self, answer: WsgiResponse, receive: Receive, send: Send, with_body: bool
    ) -> None:
        """Send the response in chunks. Each is produced only after the previous one is sent."""
        try:
            await send(self._start(answer.status, answer.headers))
            if answer.has_more and with_body:
                await self._send_all_but_the_last(answer, receive, send)
            await send({"type": "http.response.body", "body": answer.piece})
        finally:
            if answer.has_more:
                self._threads.reads.submit(answer.close)

    async def _send_all_but_the_last(
        self, answer: WsgiResponse, receive: Receive, send: Send
    ) -> None:
        disconnect = asyncio.ensure_future(receive())
        try:
            while answer.has_more:
                await send({"type": "http.response.body", "body": answer.piece, "more_body": True})
                if disconnect.done():
                    raise Disconnected
                await self._threads.reads.call(answer.read_next)
        finally:
            disconnect.cancel()

    def _start(self, status: int, headers: list[tuple[bytes, bytes]]) -> Message:
        headers = [*headers, CLOSE_HEADER] if self.room() < 0 else headers
        return {"type": "http.response.start", "status": status, "headers": headers}
