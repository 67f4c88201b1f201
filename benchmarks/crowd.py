"""Moves a second, and their latency, with many remote bots playing at once on one web process."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

from benchmarks.deployment import Client, deployed
from benchmarks.figures import milliseconds, percentile
from games.rules import GAMES

SECONDS = 15
MATCHES_A_BOT = 16


def play(bot: Client, name: str, owner: Client, matches: int, until: float) -> list[float]:
    """As `kortbord connect` does: one poll, then one batch. Returns each move's latency."""
    latencies: list[float] = []
    cursor = ""
    while time.monotonic() < until:
        news = bot.get(f"turns/?wait=1&since={cursor}")
        cursor = news["cursor"]
        for ended in news["ended"]:
            owner.post("matches/", game=ended["game"], players=[name, name])
        moves = [
            {"match": match["id"], "turn": match["turn"], "move": match["legal_moves"][0]}
            for match in news["turns"][:matches]
        ]
        latencies += [milliseconds(partial(bot.post, "moves/", moves=moves))] * len(moves)
    return latencies


def measure(owner: Client, bots: int, matches: int) -> None:
    names = [f"bot-{bots}-{matches}-{n}" for n in range(bots)]
    clients = [owner.new_player(name) for name in names]
    games = list(GAMES)
    for n, name in enumerate(names * matches):
        owner.post("matches/", game=games[n % len(games)], players=[name, name])
    started = time.monotonic()
    with ThreadPoolExecutor(bots) as threads:
        playing = [
            threads.submit(
                play, bot, name, Client(owner.port, owner.key), matches, started + SECONDS
            )
            for bot, name in zip(clients, names, strict=True)
        ]
        latencies = list(chain.from_iterable(each.result() for each in playing))
    print(
        f"{bots:3} remote bots in {matches:2} matches each: "
        f"{len(latencies) / (time.monotonic() - started):6,.0f} moves a second, "
        f"p50 {percentile(latencies, 50):6,.1f} ms, p99 {percentile(latencies, 99):7,.1f} ms",
        flush=True,
    )


def main() -> None:
    with deployed(production=True) as deployment:
        for matches in (1, MATCHES_A_BOT):
            for bots in (1, 16, 128):
                measure(deployment.admin(), bots, matches)


if __name__ == "__main__":
    main()
