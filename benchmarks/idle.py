"""What a server with nothing to do costs."""

import tempfile
import time
from subprocess import PIPE

import psutil

from benchmarks.figures import cpu_seconds
from players.common.processes import KORTBORD, child_process

SECONDS = 60


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        serve, env = [*KORTBORD, "serve", "--port", "0"], {"KORTBORD_HOME": home, "TMPDIR": home}
        with child_process(serve, env=env, stderr=PIPE) as server:
            assert server.stderr
            assert b"is serving" in server.stderr.readline()
            time.sleep(10)
            family = [root := psutil.Process(server.pid), *root.children(recursive=True)]
            before = sum(map(cpu_seconds, family))
            time.sleep(SECONDS)
            share = (sum(map(cpu_seconds, family)) - before) / SECONDS
            server.terminate()
            server.wait()
    print(f"An idle `kortbord serve` uses {share:.1%} of a core.")


if __name__ == "__main__":
    main()
