"""What a thousand seeks cost: the time of a pairing run, and its effect on other people's moves."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from statistics import median

from benchmarks.deployment import Deployment, deployed
from benchmarks.figures import compare, milliseconds, percentile
from benchmarks.moves import Table
from benchmarks.reply import Opponent

ROUNDS, MOVES, REPLIES = 4, 1500, 80


@contextmanager
def seeking(deployment: Deployment, runs: list[float]) -> Iterator[None]:
    """Have the seeks paired all the while, and add the times of some runs to `runs`."""
    script = [sys.executable, "-P", "-m", "benchmarks.made_up_seeks"]
    env = deployment.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    runs += json.loads(subprocess.check_output([*script, "start"], env=env))
    yield
    subprocess.run([*script, "stop"], env=env, check=True)


def main() -> None:
    for setup in ("embedded", "production"):
        with deployed(production=setup == "production") as deployment:
            table, opponent = Table(deployment), Opponent(deployment)
            times: dict[tuple[str, bool], list[float]] = {}
            runs: list[float] = []
            for _ in range(ROUNDS):
                for with_seeks in (True, False):
                    requests = table.single_moves(MOVES)
                    with seeking(deployment, runs) if with_seeks else nullcontext():
                        moves = list(map(milliseconds, requests))
                        replies = opponent.replies(Opponent.in_one_request, REPLIES)
                    times.setdefault(("move", with_seeks), []).extend(moves)
                    times.setdefault(("reply", with_seeks), []).extend(replies)
            print(f"A run, {setup}: {median(runs):.0f} ms, and {max(runs):.0f} ms at most")
            for what in ("move", "reply"):
                for rank in (50, 99):
                    ours, theirs = (percentile(times[what, each], rank) for each in (True, False))
                    compare(f"Percentile {rank} of a {what}, {setup}", ours, theirs, "ms")


if __name__ == "__main__":
    main()
