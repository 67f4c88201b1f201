"""Moves a second with many remote bots at once on one web process, beside the first release."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from typing import Any

from benchmarks.baseline import alternate, compare_rounds, first_release
from benchmarks.deployment import Deployment, deployed
from benchmarks.figures import cpu_seconds
from games.rules import GAMES

CROWDS = [(16, 1), (128, 1), (16, 16)]
"""How many bots, and how many matches each is in."""
ROUNDS = 3
WARM_UP_SECONDS = 3
SECONDS = 6

News = dict[str, Any]
_numbers = count()


class Bot:
    """Plays the first legal move, with no time to think."""

    def __init__(self, deployment: Deployment) -> None:
        self.name, self.moves_made = f"bot-{next(_numbers)}", 0
        self._owner, self._cursor = deployment.admin(), "0"
        self._client = self._owner.new_player(self.name)

    def play(self, turn: "Turn", until: float) -> None:
        with closing(self._client.connection), closing(self._owner.connection):
            news = self._poll()
            while True:
                self._replace_ended(news)
                if time.monotonic() >= until:
                    return
                moves = [
                    {"match": match["id"], "turn": match["turn"], "move": match["legal_moves"][0]}
                    for match in news["turns"]
                ]
                news = turn(self, moves) if moves else self._poll()

    def in_one_request(self, moves: list[dict[str, Any]]) -> News:
        return self._send(f"moves/?wait=1&since={self._cursor}", moves)

    def post_then_poll(self, moves: list[dict[str, Any]]) -> News:
        self._send("moves/", moves)
        return self._poll()

    def _send(self, path: str, moves: list[dict[str, Any]]) -> News:
        answer: News = self._client.post(path, moves=moves)
        assert [result["status"] for result in answer["results"]] == [200] * len(moves), answer
        self.moves_made += len(moves)
        return answer

    def _poll(self) -> News:
        news: News = self._client.get(f"turns/?wait=1&since={self._cursor}")
        return news

    def _replace_ended(self, news: News) -> None:
        self._cursor = news["cursor"]
        for match in news["ended"]:
            if match["seat"] == 0:
                self._owner.post("matches/", game=match["game"], players=match["players"])


Turn = Callable[[Bot, list[dict[str, Any]]], News]


class Crowd:
    """Bots in pairs. Half of the matches are of each game."""

    def __init__(self, deployment: Deployment, bots: int, matches: int) -> None:
        self._web, self._bots = deployment.web, [Bot(deployment) for _ in range(bots)]
        self.cpu_ms: dict[Turn, float] = {}
        """The web process's, for each move of the latest spell."""
        pairs = [[one.name, other.name] for one, other in zip(*[iter(self._bots)] * 2, strict=True)]
        games, owner = list(GAMES), deployment.admin()
        for number, players in enumerate(pairs * matches):
            owner.post("matches/", game=games[number % len(games)], players=players)

    def moves_a_second(self, turn: Turn) -> float:
        until = time.monotonic() + WARM_UP_SECONDS + SECONDS
        with ThreadPoolExecutor(len(self._bots)) as threads:
            playing = [threads.submit(bot.play, turn, until) for bot in self._bots]
            time.sleep(WARM_UP_SECONDS)
            before = self._totals()
            time.sleep(until - time.monotonic())
            moves, seconds, cpu = (b - a for a, b in zip(before, self._totals(), strict=True))
            for each in playing:
                each.result()
        self.cpu_ms[turn] = 1000 * cpu / moves
        return moves / seconds

    def _totals(self) -> tuple[float, float, float]:
        return sum(bot.moves_made for bot in self._bots), time.monotonic(), cpu_seconds(self._web)


def measure(today: Deployment, first: Deployment, bots: int, matches: int) -> None:
    ours, theirs = Crowd(today, bots, matches), Crowd(first, bots, matches)
    sides = [(ours, Bot.in_one_request), (theirs, Bot.post_then_poll), (ours, Bot.post_then_poll)]
    one, old, two = alternate([partial(Crowd.moves_a_second, *side) for side in sides], ROUNDS)
    compare_rounds(f"{bots} bots in {matches} each, one request a turn", one, old, "a second")
    compare_rounds(f"{bots} bots in {matches} each, poll and then post", two, old, "a second")
    cpu = ", ".join(f"{crowd.cpu_ms[turn]:.1f}" for crowd, turn in sides)
    print(f"  web CPU a move with one request, in the first release and with two: {cpu} ms")


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        with (
            first_release() as release,
            deployed(production=production) as today,
            deployed(production=production, **release) as first,
        ):
            for bots, matches in CROWDS:
                measure(today, first, bots, matches)


if __name__ == "__main__":
    main()
