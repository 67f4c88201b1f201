"""Hosted tournaments: their speed beside the arena's, and what they do to a live match."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from statistics import median
from typing import Any

from benchmarks.deployment import CORES, Client, deployed, wait_until
from benchmarks.figures import compare, percentile
from benchmarks.reply import Opponent
from players.common.processes import KORTBORD

MATCHES = 10_000
BOTS = ["careful", "greedy"]
REPLIES = 300


def start_tournament(
    admin: Client, matches: int, game: str = "lama", bots: Sequence[str] = BOTS
) -> str:
    """Returns the tournament's path in the API."""
    fields = {"format": "round_robin", "seats": len(bots), "rotations": matches // len(bots)}
    created = admin.post("tournaments/", name="Benchmark", game=game, entrants=bots, **fields)
    path = f"tournaments/{created['id']}/"
    admin.post(f"{path}start/")
    return path


def seconds_to_finish(admin: Client, path: str, meanwhile: Callable[[], Any] = list) -> float:
    def is_finished() -> bool:
        meanwhile()
        return bool(admin.get(path)["status"] == "finished")

    wait_until(is_finished, step=0.5)
    tournament = admin.get(path)
    started, ended = (datetime.fromisoformat(tournament[at]) for at in ("started_at", "ended_at"))
    return (ended - started).total_seconds()


def arena_seconds(game: str) -> float:
    arena = ["arena", game, *BOTS, "--matches", str(MATCHES), "--jobs", str(CORES), "--json"]
    started = time.perf_counter()
    output = subprocess.check_output([*KORTBORD, *arena])
    assert json.loads(output)["standings"][0]["matches"] == MATCHES
    return time.perf_counter() - started


def main() -> None:
    for setup in ("embedded", "production"):
        with deployed(production=setup == "production") as deployment:
            admin = deployment.admin()
            for game in ("lama", "idiot"):
                runs = [
                    (
                        seconds_to_finish(admin, start_tournament(admin, MATCHES, game)),
                        arena_seconds(game),
                    )
                    for _ in range(3)
                ]
                hosted, arena = (MATCHES / median(times) for times in zip(*runs, strict=True))
                what = f"{MATCHES:,} {game} matches, {setup}, against the arena"
                compare(what, hosted, arena, "a second")

            replies = partial(Opponent(deployment).replies, Opponent.in_one_request, REPLIES)
            idle = replies()
            large = start_tournament(admin, 100 * MATCHES)
            busy = replies()
            admin.post(f"{large}cancel/")
            what = f"A bot's p95 reply in a busy server, {setup}"
            compare(what, percentile(busy, 95), percentile(idle, 95), "ms")


if __name__ == "__main__":
    main()
