"""Moves a second while eight anonymous readers ask for reviews as fast as they can."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

from benchmarks.baseline import alternate, code_at, compare_rounds
from benchmarks.deployment import Deployment, deployed, wait_until
from benchmarks.remote_bots import Bot, Crowd, HttpConnection, Way

BOTS = 16
READERS = 8
LONG = {"edition": "party", "target_score": 200, "round_limit": 100}


def long_matches(deployment: Deployment, count: int) -> list[str]:
    """The addresses of the reviews of new matches with about a thousand moves."""
    owner = deployment.admin()
    new = partial(owner.post, "matches/", game="lama", players=["careful"] * 4, options=LONG)
    ids = [new()["id"] for _ in range(count)]
    wait_until(lambda: all(owner.get(f"matches/{id}/")["result"] for id in ids))
    return [f"/matches/{id}/review/" for id in ids]


async def read(port: int, paths: Iterator[str]) -> None:
    async with HttpConnection(port) as connection:
        for path in paths:
            await connection.request(path)


def measure(what: str, deployment: Deployment, way: Way, reviews: int, rounds: int = 3) -> None:
    crowd, paths = Crowd(deployment, BOTS), cycle(long_matches(deployment, reviews))
    readers = [partial(read, deployment.port, paths)] * READERS
    sides = [partial(crowd.moves_a_second, way, others) for others in ((), readers)]
    alone, with_readers = alternate(sides, rounds)
    compare_rounds(what, with_readers, alone, "a second")


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        unlimited = {"KORTBORD_MAX_ANONYMOUS_REQUESTS": "10000000"}
        with deployed(production=production, **unlimited) as today:
            measure("One review, moves over a socket", today, Bot.over_socket, 1)
            measure("One review, moves over HTTP", today, Bot.over_http, 1)
            measure("200 reviews in turn, moves over a socket", today, Bot.over_socket, 200)
        with code_at("b109b74") as release, deployed(production=production, **release) as earlier:
            measure("One review in 0.5.0, moves over HTTP", earlier, Bot.over_http, 1, rounds=1)


if __name__ == "__main__":
    main()
