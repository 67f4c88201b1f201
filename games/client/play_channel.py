"""Sending a player's moves and receiving its news: over a WebSocket if possible, or else HTTP."""

import time
from typing import Any

from games.client.errors import Refused, SocketFailed
from games.client.play_socket import TIMEOUT_SECONDS, PendingTurn, PlaySocket, ResultsAndNews
from games.client.transport import Json, Log, Transport

WAIT_SECONDS = 10
"""How long a poll waits. A connection that died silently is replaced within a 30-second clock."""

REOPEN_SECONDS, RETRY_SECONDS = 1, 300
"""The least time until a socket is opened again: after one that has ended, and after a refusal."""


class PlayChannel:
    """After any failure of the socket, it repeats the exchange over HTTP, which has the retries."""

    def __init__(self, server: Transport, log: Log, events: bool) -> None:
        self._server, self._log, self._asks_for_events = server, log, events
        self._moves_bring_news = True
        self._cursor: str | None = None
        self._socket: PlaySocket | None = None
        self._next_socket_at = 0.0

    def exchange(self, moves: list[Json]) -> ResultsAndNews:
        """Make the moves, and return the news. It may wait for some, except in the first call."""
        update = self._over_socket(moves) or self._over_http(moves)
        self._cursor = update.cursor
        if not self._socket and time.monotonic() >= self._next_socket_at:
            self._open_socket(update.cursor)  # before the bot thinks, so its clock shows the delay
        return update

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def _open_socket(self, cursor: str) -> None:
        url, key = self._server.url, self._server.key or ""
        try:
            self._socket = PlaySocket(url, key, cursor, self._asks_for_events)
        except SocketFailed as failure:
            self._next_socket_at = time.monotonic() + RETRY_SECONDS
            self._log(f"Playing over HTTP, as no WebSocket opens: {failure}")
        else:
            self._log("Playing over a WebSocket.")

    def _over_socket(self, moves: list[Json]) -> ResultsAndNews | None:
        try:
            return self._socket.exchange(moves) if self._socket else None
        except SocketFailed as failure:
            self._socket, self._next_socket_at = None, time.monotonic() + REOPEN_SECONDS
            self._log(f"The WebSocket has ended: {failure}")
            return None

    def _over_http(self, moves: list[Json]) -> ResultsAndNews:
        answer = self._send(moves) if moves else {}
        news = answer if "cursor" in answer else self._poll()
        turns = [PendingTurn(match, time.monotonic()) for match in news["turns"]]
        return ResultsAndNews(answer.get("results", []), turns, news["ended"], news["cursor"])

    def _query(self) -> dict[str, Any]:
        """The first poll does not wait, so a bad key shows at once and no ending is missed."""
        query = (
            {"wait": 0} if self._cursor is None else {"wait": WAIT_SECONDS, "since": self._cursor}
        )
        return query | ({"events": "true"} if self._asks_for_events else {})

    def _poll(self) -> Json:
        query = self._query()
        try:
            return self._server.request(
                "GET",
                "turns/",
                params=query,
                expect=["turns", "ended", "cursor"],
                seconds=TIMEOUT_SECONDS + query["wait"],
            )
        except Refused as refusal:
            if not (self._asks_for_events and refusal.code == "invalid"):
                raise
        self._asks_for_events = False  # An older server is asked for each match's events instead.
        return self._poll()

    def _send(self, moves: list[Json]) -> Json:
        """Make the moves, and wait for the news in the same request if the server can."""
        query = self._query() if self._moves_bring_news else {}
        try:
            return self._server.request(
                "POST",
                "moves/",
                params=query,
                json={"moves": moves},
                repeatable=True,
                expect=["results"],
                seconds=TIMEOUT_SECONDS + query.get("wait", 0),
            )
        except Refused as refusal:
            if not (query and refusal.code == "invalid"):
                raise
        self._moves_bring_news = False  # An older server has refused the query, and made no move.
        return self._send(moves)
