"""Two one-line Python bot files, in the arena and in a tournament, beside the first release."""

import json
import os
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.baseline import alternate, compare_rounds, first_release
from benchmarks.deployment import Deployment, deployed
from benchmarks.sandbox import PLAIN
from benchmarks.tournament import seconds_to_finish, start_tournament
from games.rules import GAMES
from players.common.processes import KORTBORD
from players.common.scratch import scratch_folder

BOTS = ("one", "two")
MATCHES = 1000
ROUNDS = 3


def in_the_arena(folder: Path, game: str, release: dict[str, str]) -> float:
    """Matches a second, from the command's start to its end. Both sides play the same moves."""
    files = [str(folder / f"{name}.py") for name in BOTS]
    arena = ["arena", game, *files, f"--matches={MATCHES}", "--jobs=1", "--seed=bench", "--json"]
    started = time.perf_counter()
    output = subprocess.check_output([*KORTBORD, *arena], env=os.environ | release)
    assert json.loads(output)["standings"][0]["matches"] == MATCHES
    return MATCHES / (time.perf_counter() - started)


def in_a_tournament(deployment: Deployment, game: str) -> float:
    """Matches a second, from the tournament's start to its end."""
    admin, matches = deployment.admin(), 2 * MATCHES
    return matches / seconds_to_finish(admin, start_tournament(admin, matches, game, BOTS))


def compare_tournaments(folder: Path, release: dict[str, str], *, production: bool) -> None:
    with (
        deployed(production=production, KORTBORD_BOTS_DIR=str(folder)) as today,
        deployed(production=production, KORTBORD_BOTS_DIR=str(folder), **release) as first,
    ):
        for side in (today, first):
            for name in BOTS:
                side.admin().post("players/", name=name, bot=f"{name}.py")
        sides = [partial(in_a_tournament, side, "lama") for side in (today, first)]
        ours, theirs = alternate(sides, ROUNDS)
        setup = "production" if production else "embedded"
        compare_rounds(f"lama in a tournament, {setup}", ours, theirs, "a second")


def main() -> None:
    with scratch_folder() as folder, first_release() as release:
        for name in BOTS:
            (folder / f"{name}.py").write_text(PLAIN)
        for game in GAMES:
            sides = [partial(in_the_arena, folder, game, each) for each in ({}, release)]
            ours, theirs = alternate(sides, ROUNDS)
            compare_rounds(f"{game} in the arena, with one job", ours, theirs, "a second")
        for production in (False, True):
            compare_tournaments(folder, release, production=production)


if __name__ == "__main__":
    main()
