"""How long another account's moves take while a large competition is being deleted."""

import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.competition import Class
from benchmarks.deployment import Client, Deployment, deployed, wait_until
from benchmarks.figures import compare, milliseconds, percentile

MATCHES, MOVES_AT_REST = 100_000, 200
SECONDS_BETWEEN_MOVES = 0.02


def timed_moves(client: Client) -> Iterator[float]:
    """The milliseconds of each move in matches that never run out."""
    while True:
        match = client.post("matches/", game="lama", players=["other"] * 2)
        while match["legal_moves"]:
            path, move = f"matches/{match['id']}/", match["legal_moves"][0]
            yield milliseconds(partial(client.post, f"{path}moves/", turn=match["turn"], move=move))
            time.sleep(SECONDS_BETWEEN_MOVES)
            match = client.get(path)


def large_competition(server: Deployment) -> Class:
    course = Class(server)
    course.join("student")
    course.upload("student", 0)
    wait_until(lambda: course.ask("")["ladder_matches"])
    server.admin().post(f"{course.path}cancel/")
    wait_until(course.is_idle)
    fill = [sys.executable, "-m", "benchmarks.made_up_matches", course.made["id"], str(MATCHES)]
    subprocess.run(fill, env=server.env, check=True)
    return course


def megabytes(server: Deployment) -> str:
    file = Path(server.database)
    return f", with a file of {file.stat().st_size >> 20} MB" if file.exists() else ""


def measure(server: Deployment) -> None:
    course, other = large_competition(server), server.new_organiser("other")
    other.new_player("other")
    moves = timed_moves(other)
    at_rest, during = list(islice(moves, MOVES_AT_REST)), list[float]()
    print(f"{MATCHES:,} matches{megabytes(server)}")
    began = time.monotonic()
    with ThreadPoolExecutor() as threads:
        request = threads.submit(server.admin().open, "DELETE", course.path)
        while not (request.done() and course.is_idle()):
            during += islice(moves, 20)
        request.result()
    print(f"deleted in {time.monotonic() - began:.0f} s{megabytes(server)}")
    at_rest += islice(moves, MOVES_AT_REST)
    compare("a move's median, meanwhile and at rest", median(during), median(at_rest), "ms")
    compare("its 99th percentile", percentile(during, 99), percentile(at_rest, 99), "ms")
    compare("the slowest", max(during), max(at_rest), "ms")


def main() -> None:
    for production in (False, True):
        print("production" if production else "embedded")
        with deployed(production=production, KORTBORD_UPLOADS="true") as server:
            measure(server)
