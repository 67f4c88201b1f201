"""One WebSocket to `/api/v1/play/`. It raises at the first failure, and retries nothing."""

import json
import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

from websockets import WebSocketException

from games.client.connection import open_socket
from games.client.errors import SocketFailed
from games.client.transport import CONNECT_SECONDS, Json

TIMEOUT_SECONDS = 10.0
"""How long the server may be silent, beyond any wait that it was asked for."""

WAIT_SECONDS = 1.0
"""How long to wait for news. On Windows, Ctrl-C takes effect only after this wait."""

logging.getLogger("websockets").addHandler(logging.NullHandler())  # Its failures are also raised.


class PendingTurn(NamedTuple):
    """A match in which the player is to move, and the monotonic time at which it arrived."""

    match: Json
    arrived: float

    def urgency(self) -> tuple[bool, float]:
        """A sort key. An overdue turn goes last, as the server has probably played it already."""
        left = self.match.get("seconds_left")
        deadline = math.inf if left is None else self.arrived + left
        return deadline < time.monotonic(), deadline


class ResultsAndNews(NamedTuple):
    """The results of the moves that were sent, and the player's news after them."""

    results: list[Json]
    turns: list[PendingTurn]
    """All that are waiting, with the most urgent first."""
    ended: list[Json]
    cursor: str


class PlaySocket:
    def __init__(self, url: str, key: str, cursor: str, events: bool) -> None:
        self._arrivals: SimpleQueue[tuple[str | bytes | None, float]] = SimpleQueue()
        self._turns: dict[str, PendingTurn] = {}
        self._ended: list[Json] = []
        self._cursor = cursor
        with _raising_socket_failed():
            self._socket = open_socket(url, CONNECT_SECONDS, TIMEOUT_SECONDS)
        threading.Thread(target=self._read_for_ever, daemon=True).start()
        with self._closing_on_failure():
            self._socket.send(json.dumps({"key": key.strip(), "since": cursor, "events": events}))
            self._receive(CONNECT_SECONDS)

    def exchange(self, moves: list[Json]) -> ResultsAndNews:
        """Make the moves, and then wait briefly for news unless there already is some."""
        with self._closing_on_failure():
            results = self._make(moves) if moves else []
            with suppress(Empty):
                while True:
                    self._receive(0 if self._turns or self._ended else WAIT_SECONDS)
        turns = sorted(self._turns.values(), key=PendingTurn.urgency)
        ended, self._ended = self._ended, []
        return ResultsAndNews(results, turns, ended, self._cursor)

    def close(self) -> None:
        self._socket.close()

    def _make(self, moves: list[Json]) -> list[Json]:
        self._socket.send(json.dumps({"moves": moves}))
        while "results" not in (message := self._receive(TIMEOUT_SECONDS)):
            pass
        for move in moves:
            if (turn := self._turns.get(move["match"])) and turn.match["turn"] == move["turn"]:
                del self._turns[move["match"]]
        return list(message["results"])

    def _receive(self, seconds: float) -> Json:
        """Take the next message, and keep its news. The server sends each position only once."""
        text, arrived = self._arrivals.get(timeout=seconds)
        if text is None:
            raise SocketFailed("the connection has closed")
        message: Json = json.loads(text)
        if "error" in message:
            raise SocketFailed(message["error"]["detail"])
        if "cursor" in message:
            self._turns |= {match["id"]: PendingTurn(match, arrived) for match in message["turns"]}
            for match in message["ended"]:
                self._turns.pop(match["id"], None)
            self._ended += message["ended"]
            self._cursor = message["cursor"]
        return message

    def _read_for_ever(self) -> None:
        """Note when each message arrives, as a turn's clock also runs while the bot thinks."""
        with suppress(WebSocketException):
            for text in self._socket:
                self._arrivals.put((text, time.monotonic()))
        self._arrivals.put((None, time.monotonic()))

    @contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            with _raising_socket_failed():
                yield
        except SocketFailed:
            self.close()
            raise


@contextmanager
def _raising_socket_failed() -> Iterator[None]:
    try:
        yield
    except Empty:
        raise SocketFailed("the server does not answer") from None
    except (WebSocketException, OSError, ValueError, ImportError) as error:
        raise SocketFailed(str(error) or type(error).__name__) from None
