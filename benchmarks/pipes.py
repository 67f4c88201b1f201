"""The instructions for a bot file's move, beside the code from before Windows was supported."""

import compileall
import os
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.baseline import code_at
from benchmarks.figures import compare
from players.common.scratch import scratch_folder

BASELINE = "b109b74"
MATCHES = (2, 66)
PYTHON = "def choose(view, legal_moves, rng):\n    return legal_moves[0]\n"
PROGRAM = """#!/usr/bin/env python3
import json, sys
for line in sys.stdin:
    print(json.loads(line)["legal_moves"][0], flush=True)
"""
BOTS = {
    "Python files, many matches at once": {"bot.py": PYTHON},
    "Python files, one match at a time": {"bot.py": PYTHON, "kortbord.toml": "interleave = false"},
    "programs": {"bot.py": PROGRAM},
}
# Valgrind slows everything down, which must not change how matches are played. It also reports
# nothing for a process that gets SIGKILL.
PLAY = """import subprocess, sys, kortbord
for module in list(sys.modules.values()):
    for name in {"QUICK_SECONDS", "SECONDS_AHEAD", "SHARE_AHEAD"} & vars(module).keys():
        setattr(module, name, 60)
subprocess.Popen.kill = subprocess.Popen.terminate
result = kortbord.arena("lama", [sys.argv[1]] * 2, int(sys.argv[2]), "bench", {"round_limit": 3})
assert not result.faults
print(sum(len(record["moves"]) for record in result.records))
"""
VALGRIND = ("valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes")


def count(bot: Path, matches: int, code: dict[str, str]) -> tuple[int, int]:
    """The moves that were played, and the instructions of the arena and its two bots."""
    with scratch_folder() as logs:
        output = [f"--log-file={logs}/%p", f"--cachegrind-out-file={os.devnull}"]
        play = [sys.executable, "-P", "-c", PLAY, str(bot), str(matches)]
        env = os.environ | code | {"PYTHONHASHSEED": "0", "KORTBORD_BOT_SECONDS": "60"}
        moves = int(subprocess.check_output([*VALGRIND, *output, *play], env=env))
        counts = re.findall(r"I +refs: +([\d,]+)", "".join(map(Path.read_text, logs.iterdir())))
    return moves, sum(int(each.replace(",", "")) for each in counts)


def main() -> None:
    with code_at(BASELINE) as baseline:
        for top in (Path(__file__).parents[1], Path(baseline["PYTHONPATH"])):
            for package in ("games", "players"):  # or only the first run would compile them
                compileall.compile_dir(top / package, quiet=1)
        for kind, files in BOTS.items():
            with scratch_folder() as folder:
                for name, content in files.items():
                    (folder / name).write_text(content)
                # The difference between a short and a long run leaves out the start.
                short, long = ([count(folder, n, code) for code in ({}, baseline)] for n in MATCHES)
            ours, theirs = ((b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(short, long, strict=True))
            compare(kind, ours, theirs, "a move")


if __name__ == "__main__":
    main()
