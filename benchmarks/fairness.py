"""One account keeps the workers busy with a slow bot: how much longer does another wait?"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from statistics import median
from threading import Event
from typing import Any

from benchmarks.deployment import Client, deployed, wait_until

SLOW_SECONDS = 1
SLOW_BOT = f"""
import time
def choose(view, legal_moves, rng):
    time.sleep({SLOW_SECONDS})
    return legal_moves[0]
"""
ROUNDS = 3
SAMPLES = 3
CLOCK_SECONDS = 1


@contextmanager
def matches(hog: Client, players: list[str], count: int) -> Iterator[None]:
    created = [hog.post("matches/", game="lama", players=players) for _ in range(count)]
    yield
    for match in created:
        hog.post(f"matches/{match['id']}/cancel/")


@contextmanager
def live_matches(hog: Client) -> Iterator[None]:
    def keep_moving(mover: Client) -> None:
        while not done.is_set():
            turns = mover.get("turns/?wait=0.5")["turns"]
            moves = [
                {"match": m["id"], "turn": m["turn"], "move": m["legal_moves"][0]} for m in turns
            ]
            mover.post("moves/", moves=moves)

    done = Event()
    with matches(hog, ["slow", "hog"], 30), ThreadPoolExecutor() as threads:
        moving = threads.submit(keep_moving, Client(hog.port, hog.key))
        try:
            yield
        finally:
            done.set()
            moving.result()


@contextmanager
def long_rotations(hog: Client) -> Iterator[None]:
    path = start(hog, format="round_robin", rotations=50, entrants=["slow", "greedy"])
    yield
    hog.post(f"{path}cancel/")


LOADS: dict[str, Callable[[Client], AbstractContextManager[None]]] = {
    "idle": lambda hog: nullcontext(),
    "30 live matches": live_matches,
    "100 hosted matches": lambda hog: matches(hog, ["slow", "slow"], 100),
    "a tournament": long_rotations,
}


def start(organiser: Client, **fields: Any) -> str:
    created = organiser.post("tournaments/", name="Benchmark", game="lama", seats=2, **fields)
    organiser.post(f"tournaments/{created['id']}/start/")
    return f"tournaments/{created['id']}/"


def first_move(other: Client, players: list[str], **fields: Any) -> float:
    """Seconds from asking for a match until the server has made its first move."""
    started = time.perf_counter()
    match = other.post("matches/", game="lama", players=players, **fields)
    assert other.get(f"matches/{match['id']}/events/?wait=30")["events"], "It never came."
    seconds = time.perf_counter() - started
    other.post(f"matches/{match['id']}/cancel/")
    return seconds


def tournament(other: Client, **fields: Any) -> float:
    started = time.perf_counter()
    path = start(other, **fields)
    wait_until(lambda: other.get(path)["status"] == "finished", seconds=120, step=0.05)
    return time.perf_counter() - started


WAITS: dict[str, Callable[[Client], float]] = {
    "a reply": lambda other: first_move(other, ["greedy", "other"]),
    "a forced move": lambda other: first_move(other, ["other"] * 2, move_seconds=CLOCK_SECONDS),
    "two matches": lambda other: tournament(
        other, format="round_robin", entrants=["greedy", "random"]
    ),
    "a Swiss of three": lambda other: tournament(
        other, format="swiss", rounds=3, rotations=4, entrants=["greedy", "random", "careful"]
    ),
}


def main() -> None:
    for setup in ("embedded", "production"):
        with tempfile.TemporaryDirectory() as bots:
            Path(bots, "slow.py").write_text(SLOW_BOT)
            with deployed(production=setup == "production", KORTBORD_BOTS_DIR=bots) as deployment:
                report(setup, measure(deployment.new_organiser("hog"), deployment.admin()))


def measure(hog: Client, other: Client) -> dict[tuple[str, str], list[float]]:
    hog.post("players/", name="slow", bot="slow.py")
    hog.new_player("hog")
    other.new_player("other")
    seconds = defaultdict(list)
    for _ in range(ROUNDS):
        for load, under in LOADS.items():
            with under(hog):
                time.sleep(2 * SLOW_SECONDS)  # for this load to take hold, and the last to end
                for _ in range(SAMPLES):
                    for wait, take in WAITS.items():
                        seconds[load, wait].append(take(other))
    return seconds


def report(setup: str, seconds: dict[tuple[str, str], list[float]]) -> None:
    for (load, wait), taken in seconds.items():
        extra = (max(taken) - median(seconds["idle", wait])) / SLOW_SECONDS
        figures = f"median {median(taken):5.2f} s, worst {max(taken):5.2f} s"
        print(f"{setup:11}{load:20}{wait:18}{figures}: {extra:4.1f} slow moves over idle's median")


if __name__ == "__main__":
    main()
