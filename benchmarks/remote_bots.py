"""Remote bots that answer at once. They share one event loop, to leave the CPU to the server."""

import asyncio
import json
import math
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import closing
from itertools import count
from statistics import median
from typing import Any, Self

from websockets import ClientProtocol, Frame, Opcode
from websockets.uri import parse_uri

from benchmarks.deployment import Deployment
from benchmarks.figures import cpu_seconds
from games.rules import GAMES

WARM_UP_MOVES, MOVES = 300, 2000
"""Rounds are counted in moves, so that a faster side does not get further in its matches."""
LONGEST_SECONDS = 20

Json = dict[str, Any]
_numbers = count()


class HttpConnection:
    def __init__(self, port: int, key: str = "") -> None:
        self._port = port
        self._headers = "Host: localhost\r\nContent-Type: application/json\r\n"
        self._headers += f"Authorization: Bearer {key}\r\n" if key else ""

    async def __aenter__(self) -> Self:
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_error: object) -> None:
        self._writer.close()

    async def request(self, path: str, body: Json | None = None) -> bytes:
        method, text = ("POST", json.dumps(body)) if body else ("GET", "")
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}Content-Length: {len(text)}\r\n\r\n"
        self._writer.write((head + text).encode())
        headers = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        length = int(headers.partition(b"content-length:")[2].split()[0])
        content = await self._reader.readexactly(length)
        assert headers.startswith(b"http/1.1 2"), content
        return content


class SocketConnection(HttpConnection):
    """As small as the HTTP client. A library's would take a quarter as much CPU as the server."""

    async def open(self, key: str, since: str = "0") -> None:
        handshake = ClientProtocol(parse_uri("ws://localhost/api/v1/play/")).connect()
        self._writer.write(handshake.serialize())
        assert (await self._reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 101")
        self.send({"key": key, "since": since})

    def send(self, message: Json) -> None:
        self._write_frame(Opcode.TEXT, json.dumps(message).encode())

    async def receive(self) -> Json:
        while True:
            first, length = await self._reader.readexactly(2)
            if length >= 126:
                length = int.from_bytes(await self._reader.readexactly(2 if length == 126 else 8))
            data = await self._reader.readexactly(length)
            if first & 0x0F != Opcode.PING:
                return dict(json.loads(data))
            self._write_frame(Opcode.PONG, data)

    def _write_frame(self, opcode: Opcode, data: bytes) -> None:
        self._writer.write(Frame(opcode, data).serialize(mask=True))


class Bot:
    """Plays the first legal move until it is cancelled, and replaces each match that ends."""

    def __init__(self, deployment: Deployment) -> None:
        self.name, self.moves_made = f"bot-{next(_numbers)}", 0
        self._deployment, self._cursor = deployment, "0"
        self._sent_at = 0.0
        self.latencies_ms: list[float] = []
        """From sending a move over the socket to its result, if the bot is in one match."""
        with closing((owner := deployment.admin()).connection):
            self._key = owner.new_player(self.name).key

    async def over_http(self) -> None:
        async with HttpConnection(self._deployment.port, self._key) as connection:
            moves: list[Json] = []
            while True:
                path = f"/api/v1/{'moves' if moves else 'turns'}/?wait=1&since={self._cursor}"
                answer = await connection.request(path, {"moves": moves} if moves else None)
                moves = await self._answer(json.loads(answer))

    async def over_socket(self) -> None:
        async with SocketConnection(self._deployment.port) as socket:
            await socket.open(self._key, self._cursor)
            while True:
                if "results" in (message := await socket.receive()):
                    self.latencies_ms.append(1000 * (time.perf_counter() - self._sent_at))
                if moves := await self._answer(message):
                    self._sent_at = time.perf_counter()
                    socket.send({"moves": moves})

    async def _answer(self, message: Json) -> list[Json]:
        assert "error" not in message, message
        assert all(result["status"] == 200 for result in message.get("results", [])), message
        self.moves_made += len(message.get("results", []))
        self._cursor = message.get("cursor", self._cursor)
        for match in message.get("ended", []):
            if match["seat"] == 0:
                await asyncio.to_thread(self._replace, match)  # which a cancellation does not stop
        return [
            {"match": match["id"], "turn": match["turn"], "move": match["legal_moves"][0]}
            for match in message.get("turns", [])
        ]

    def _replace(self, match: Json) -> None:
        with closing((owner := self._deployment.admin()).connection):
            owner.post("matches/", **_new_match(match["game"], match["players"]))


Task = Callable[[], Coroutine[Any, Any, None]]
Way = Callable[[Bot], Coroutine[Any, Any, None]]


class Crowd:
    """Bots in pairs. Half of the matches are of each game."""

    def __init__(self, deployment: Deployment, bots: int, matches: int = 1) -> None:
        self._web, self._bots = deployment.web, [Bot(deployment) for _ in range(bots)]
        self.cpu_ms: dict[Way, list[float]] = {Bot.over_http: [], Bot.over_socket: []}
        """The web process's CPU time for a move, in each round."""
        pairs = [[one.name, other.name] for one, other in zip(*[iter(self._bots)] * 2, strict=True)]
        games, owner = list(GAMES), deployment.admin()
        for number, players in enumerate(pairs * matches):
            owner.post("matches/", **_new_match(games[number % len(games)], players))

    def moves_a_second(self, way: Way, others: Sequence[Task] = ()) -> float:
        """`others` run at the same time."""
        return asyncio.run(self._measure(way, others, MOVES))

    def median_latency_ms(self) -> float:
        """Over `LONGEST_SECONDS`, in which every open socket gets one ping."""
        for bot in self._bots:
            bot.latencies_ms.clear()
        asyncio.run(self._measure(Bot.over_socket, (), math.inf))
        return median(each for bot in self._bots for each in bot.latencies_ms)

    async def _measure(self, way: Way, others: Sequence[Task], most_moves: float) -> float:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(way(bot)) for bot in self._bots]
            tasks += [group.create_task(other()) for other in others]
            await self._until_made(WARM_UP_MOVES)
            before = self._totals()
            await self._until_made(most_moves)
            moves, seconds, cpu = (b - a for a, b in zip(before, self._totals(), strict=True))
            for task in tasks:
                task.cancel()
        self.cpu_ms[way].append(1000 * cpu / max(moves, 1))
        return moves / seconds

    async def _until_made(self, moves: float) -> None:
        goal, give_up = self._moves_made() + moves, time.monotonic() + LONGEST_SECONDS
        while self._moves_made() < goal and time.monotonic() < give_up:
            await asyncio.sleep(0.02)

    def _moves_made(self) -> int:
        return sum(bot.moves_made for bot in self._bots)

    def _totals(self) -> tuple[float, float, float]:
        return self._moves_made(), time.monotonic(), cpu_seconds(self._web)


def _new_match(game: str, players: list[str]) -> Json:
    return {"game": game, "players": players, "move_seconds": 3600}
