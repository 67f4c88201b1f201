"""A remote player that always makes the same move in the same position, and never gives up."""

import random
import time
from collections import deque
from contextlib import suppress
from itertools import cycle
from threading import Event, Thread

import httpx
from websockets import WebSocketException

from tests.support.api import eventually, ok, sent
from tests.support.sockets import Socket

SECONDS_FOR_SWEEPS = 2
DAWDLE_SECONDS = 0.1  # at full speed, a tournament can be over before its fault is ready


class RemotePlayer(Thread):
    """It plays over HTTP, in turns with one request for its moves and its poll, and with two."""

    def __init__(self, api):
        super().__init__(daemon=True)
        self.api = api
        self.acknowledged = []  # (match id, turn, move)
        self.surprises = []
        self._leaving, self._may_move, self._held = Event(), Event(), None
        self._may_move.set()
        self.hurrying = Event()

    def run(self):
        news, in_one_request = None, cycle([False, True])
        while not self._leaving.is_set():
            if not (news and news["turns"]):
                news = self._retry(self.api.get, "turns/", wait=1)
            elif next(in_one_request):
                news = self._play_and_poll([self._choose(match) for match in news["turns"]])
            else:
                for match in news["turns"]:
                    self._play(self._choose(match))
                news = None

    def leave(self):
        self._leaving.set()
        self._may_move.set()
        self.join()

    def hold_a_turn(self):
        """Sit on the next turn in a match under way, with the clock running. Returns the match."""
        self._may_move.clear()
        return eventually(lambda: self._held)

    def play_on(self):
        time.sleep(SECONDS_FOR_SWEEPS)  # their chance to time it out wrongly
        self._may_move.set()

    def _choose(self, match):
        self.hurrying.wait(DAWDLE_SECONDS)
        if match["turn"] and not self._may_move.is_set():
            self._held = match
            self._may_move.wait()
        moves = [move for move in match["legal_moves"] if move != "draw"]
        return sent(match, random.Random(match["turn"]).choice(moves))

    def _play(self, move):
        path = f"matches/{move['match']}/moves/"
        if self._retry(self.api.post, path, turn=move["turn"], move=move["move"]):
            self.acknowledged.append(tuple(move.values()))

    def _play_and_poll(self, moves):
        if news := self._retry(self.api.play, moves, wait=1):
            self._note_results(moves, news["results"])
        return news

    def _note_results(self, moves, results):
        for move, result in zip(moves, results, strict=True):
            if result["status"] == 200:
                self.acknowledged.append(tuple(move.values()))
            else:
                self.surprises.append(result)

    def _retry(self, send, what, **fields):
        """Repeat a request for as long as the server is away. Any other refusal is a surprise."""
        while not self._leaving.is_set():
            try:
                response = send(what, **fields)
                if response.status_code != 503:
                    return ok(response)
            except httpx.TransportError:
                pass
            except AssertionError as error:
                self.surprises.append(f"{what}: {error}")
                return None
            time.sleep(0.2)
        return None


class SocketPlayer(RemotePlayer):
    """It plays over a WebSocket, and after a disconnect sends its unanswered moves again."""

    def __init__(self, api, url):
        super().__init__(api)
        self._url, self._cursor, self._unanswered = url, None, deque()

    def run(self):
        while not self._leaving.wait(0.2):
            with (
                suppress(OSError, WebSocketException),
                Socket(self._url, self.api.key, since=self._cursor) as socket,
            ):
                for moves in self._unanswered:
                    socket.send(moves=moves)
                while not self._leaving.is_set():
                    with suppress(TimeoutError):
                        self._answer(socket, socket.receive(0.2))

    def _answer(self, socket, message):
        if "error" in message and message["error"]["status"] != 503:
            self.surprises.append(message)
        if "results" in message:
            self._note_results(self._unanswered.popleft(), message["results"])
        self._cursor = message.get("cursor", self._cursor)
        if moves := [self._choose(match) for match in message.get("turns", [])]:
            self._unanswered.append(moves)
            socket.send(moves=moves)
