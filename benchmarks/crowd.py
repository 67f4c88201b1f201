"""Moves a second with many remote bots on one web process, beside version 0.5.0 over HTTP."""

from functools import partial
from statistics import median

from benchmarks.baseline import alternate, code_at, compare_rounds
from benchmarks.deployment import Deployment, deployed
from benchmarks.remote_bots import Bot, Crowd

CROWDS = [(16, 1), (128, 1), (16, 16)]
"""How many bots, and how many matches each is in."""
ROUNDS = 3


def measure(today: Deployment, earlier: Deployment, bots: int, matches: int) -> None:
    ways = [(today, Bot.over_socket), (earlier, Bot.over_http), (today, Bot.over_http)]
    sides = [(Crowd(deployment, bots, matches), way) for deployment, way in ways]
    socket, old, http = alternate([partial(Crowd.moves_a_second, *side) for side in sides], ROUNDS)
    compare_rounds(f"{bots} bots in {matches} each, over a socket", socket, old, "a second")
    compare_rounds(f"{bots} bots in {matches} each, over HTTP", http, old, "a second")
    cpu = ", ".join(f"{median(crowd.cpu_ms[way]):.2f}" for crowd, way in sides)
    print(f"  web CPU a move over a socket, in 0.5.0 and over HTTP: {cpu} ms")


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        with (
            code_at("b109b74") as release,
            deployed(production=production) as today,
            deployed(production=production, **release) as earlier,
        ):
            for bots, matches in CROWDS:
                measure(today, earlier, bots, matches)


if __name__ == "__main__":
    main()
