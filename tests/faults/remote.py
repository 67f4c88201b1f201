"""A remote player that always makes the same move in the same position, and never gives up."""

import random
import time
from threading import Event, Thread

import httpx

from tests.support.api import eventually, ok, sent

SECONDS_FOR_SWEEPS = 2
DAWDLE_SECONDS = 0.1  # at full speed, a tournament can be over before its fault is ready


class RemotePlayer(Thread):
    def __init__(self, api, in_one_request):
        super().__init__(daemon=True)
        self.api, self._in_one_request = api, in_one_request
        self.acknowledged = []  # (match id, turn, move)
        self.surprises = []
        self._leaving, self._may_move, self._held = Event(), Event(), None
        self._may_move.set()
        self.hurrying = Event()

    def run(self):
        news = None
        while not self._leaving.is_set():
            if not (news and news["turns"]):
                news = self._retry(self.api.get, "turns/", wait=1)
            elif self._in_one_request:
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
            for move, result in zip(moves, news["results"], strict=True):
                if result["status"] == 200:
                    self.acknowledged.append(tuple(move.values()))
                else:
                    self.surprises.append(result)
        return news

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
