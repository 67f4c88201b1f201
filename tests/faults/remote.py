"""A remote player that always makes the same move in the same position, and never gives up."""

import random
import time
from threading import Event, Thread

import httpx

from tests.support.api import eventually, ok

SECONDS_FOR_SWEEPS = 2
DAWDLE_SECONDS = 0.1  # at full speed, a tournament can be over before its fault is ready


class RemotePlayer(Thread):
    def __init__(self, api):
        super().__init__(daemon=True)
        self.api = api
        self.acknowledged = []  # (match id, turn, move)
        self.surprises = []
        self._leaving, self._may_move, self._held = Event(), Event(), None
        self._may_move.set()
        self.hurrying = Event()

    def run(self):
        while not self._leaving.is_set():
            news = self._insist(self.api.get, "turns/", wait=1)
            for match in news["turns"] if news else []:
                self._play(match)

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

    def _play(self, match):
        self.hurrying.wait(DAWDLE_SECONDS)
        if match["turn"] and not self._may_move.is_set():
            self._held = match
            self._may_move.wait()
        moves = [move for move in match["legal_moves"] if move != "draw"]
        move = random.Random(match["turn"]).choice(moves)
        path = f"matches/{match['id']}/moves/"
        if self._insist(self.api.post, path, turn=match["turn"], move=move):
            self.acknowledged.append((match["id"], match["turn"], move))

    def _insist(self, send, path, **fields):
        """Repeat a request for as long as the server is away. Any other refusal is a surprise."""
        while not self._leaving.is_set():
            try:
                response = send(path, **fields)
                if response.status_code != 503:
                    return ok(response)
            except httpx.TransportError:
                pass
            except AssertionError as error:
                self.surprises.append(f"{path}: {error}")
                return None
            time.sleep(0.2)
        return None
