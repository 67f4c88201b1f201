"""The WebSockets at `/api/v1/play/`: passing their messages, and ending them with an error."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import InterfaceError, OperationalError
from rest_framework.utils.encoders import JSONEncoder
from websockets import CloseCode

from config.errors import SERVER_ERROR, database_refusal
from config.web.messages import Disconnected, Message, Receive, Send, receive_in_time
from config.web.subscriptions import Subscriptions
from config.web.threads import ThreadPool
from config.web.waiter import EventLoopWaiter
from games.api.play import PlayConnection
from games.services import turns
from players.common.api.schema import problem
from players.common.refusals import MalformedJson, Refusal
from players.services import keys

CHECK_SECONDS = 2

logger = logging.getLogger(__name__)
as_json = JSONEncoder(separators=(",", ":")).encode


class OpenSockets:
    """The open sockets of one web process."""

    def __init__(self, pool: ThreadPool, subscriptions: Subscriptions) -> None:
        self._pool, self._subscriptions = pool, subscriptions
        self._open: dict[EventLoopWaiter, PlayConnection] = {}

    async def serve(self, waiter: EventLoopWaiter, receive: Receive, send: Send) -> None:
        """Pass an accepted socket's messages until it closes. Any error ends it."""
        try:
            greeting = _text(await receive_in_time(receive))
            self._open[waiter] = await PlayConnection.open(waiter, greeting)
            await _pass_messages(self._open[waiter], waiter, receive, send)
        except Disconnected:
            pass
        except Exception as error:
            with suppress(Disconnected):
                await _send_json(send, error_message(error))
                await _send(send, {"type": "websocket.close", "code": CloseCode.POLICY_VIOLATION})
        finally:
            self._open.pop(waiter, None)

    async def check_for_ever(self) -> None:
        """Find what sends no wake-up: a key that has stopped working, and a player's absence.

        It asks for all sockets together, so that an idle one costs almost nothing.
        """
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                await self._check(dict(self._open))
            except Exception as error:
                logger.warning("The keys of open sockets were not checked: %s", error)

    async def _check(self, connections: dict[EventLoopWaiter, PlayConnection]) -> None:
        if not connections:
            return
        key_ids = [connection.key_id for connection in connections.values()]
        working = await self._pool.query(partial(keys.working_ids, key_ids))
        for waiter, connection in connections.items():
            if connection.key_id in working:
                connection.note_presence()
            else:
                waiter.wake()
        self._subscriptions.wake(await self._pool.query(turns.topics_of_absent_players))


async def _pass_messages(
    connection: PlayConnection, waiter: EventLoopWaiter, receive: Receive, send: Send
) -> None:
    in_order = asyncio.Lock()  # so that a move's result comes before the position after it

    async def answer_moves() -> None:
        while True:
            text = _text(await receive())
            async with in_order:
                await _send_json(send, await connection.make_moves(text))

    async def send_news() -> None:
        while True:
            async with in_order:
                if news := await connection.unsent_news():
                    await _send_json(send, news)
            await waiter.next_wakeup()

    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(send_news())
            tasks.create_task(answer_moves())
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None


def error_message(error: Exception) -> dict[str, Any]:
    if isinstance(error, InterfaceError | OperationalError):
        error = database_refusal(error)
    if isinstance(error, Refusal):
        return {"error": problem(error.status, error.code, error.detail, **error.extra)}
    logger.error("A socket has failed", exc_info=error)
    return {"error": problem(*SERVER_ERROR)}


def _text(message: Message) -> str:
    if message["type"] == "websocket.disconnect":
        raise Disconnected
    if not isinstance(text := message.get("text"), str):
        raise MalformedJson("A message must be JSON in a text frame, and not in a binary one.")
    return text


async def _send_json(send: Send, message: dict[str, Any]) -> None:
    await _send(send, {"type": "websocket.send", "text": as_json(message)})


async def _send(send: Send, message: Message) -> None:
    try:
        await send(message)
    except (OSError, RuntimeError):  # uvicorn raises the second if it has closed the socket itself
        raise Disconnected from None
