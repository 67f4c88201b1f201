"""`kortbord serve` from its first start to its last breath."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from games.bots.process.sandbox import self_test
from tests.support.api import eventually, ok
from tests.support.server import KORTBORD, ROOT, Server, descendants

pytestmark = pytest.mark.slow

SHORT_DEMO = [sys.executable, "-P", ROOT / "tests/support/short_demo.py"]


@pytest.fixture
def own_server(tmp_path):
    """Has no database yet, as at a first start."""
    with Server(tmp_path, migrated=False) as server:
        yield server


@pytest.fixture(scope="module")
def restarted_server(tmp_path_factory):
    """Shared by tests that stop it or its children. Each finds it running or starts it."""
    with Server(tmp_path_factory.mktemp("restarted")) as server:
        yield server


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def running(server):
    return server if server.process and server.process.poll() is None else server.start()


def test_the_demo_through_a_stop_and_a_kill(own_server):
    server = own_server.start("--demo", command=SHORT_DEMO)
    eventually(lambda: server.output.count("/tournaments/") == 2, seconds=240)
    first = server.output
    password, key = re.search(r"Password +(\S+)\nAccount key +(\S+)", first).groups()

    assert first.count("95% interval") == len(re.findall(r"\d +learned ", first)) == 2
    ok(server.api.post("keys/", username="admin", password=password), 201)
    curl = re.search(r"^curl .*", first, re.MULTILINE)[0] + " --silent --fail --noproxy '*'"
    assert b'"status":"running"' in subprocess.check_output(curl, shell=True)
    for game in ("lama", "idiot"):
        assert len(ok(server.api.get(f"games/{game}/leaderboard/"))["results"]) >= 3
    assert key not in server.log
    if not self_test.obstacle():
        link = re.search(r"Competition +(\S+)", first)[1]
        assert "Sign up and join" in server.http.get(link).text

    assert server.stop() == 0
    server.start("--demo")
    eventually(lambda: server.output.count("/tournaments/") == 2)
    assert "Password" not in server.output
    assert re.search("Competition .*", first)[0] in server.output
    assert len(ok(server.api.using(key).get("tournaments/"))["results"]) == 2

    check_killing_serve_leaves_nothing_behind(server)


def test_an_outage_longer_than_the_clock_times_nobody_out(restarted_server, tmp_path):
    server, gate = running(restarted_server), tmp_path / "gate"
    owner = server.account("owner")
    me = owner.new_player("patient")
    # The bot holds each move until the gate opens, so the outage is sure to fall in mid-match.
    (tmp_path / "gated.py").write_text(
        "import os, time\n"
        "def choose(view, legal_moves, rng):\n"
        f"    while view['round'] > 1 and not os.path.exists({str(gate)!r}):\n"
        "        time.sleep(0.05)\n"
        "    return 'quit'\n"
    )
    command = [KORTBORD, "connect", tmp_path / "gated.py", "--url", server.url, "--key", me.key]
    env = server.env | {"KORTBORD_BOT_SECONDS": "100"}
    with subprocess.Popen([*command, "--matches", "1"], env=env, stderr=subprocess.PIPE) as client:
        try:
            client.stderr.readline()  # it has started, so the first clock is a fair one
            options = {"target_score": 200, "round_limit": 3}
            match = owner.new_match("patient", "greedy", move_seconds=4, options=options)
            eventually(
                lambda: (now := me.match(match))["view"]["round"] == 2 and now["legal_moves"]
            )
            server.stop()
            gate.touch()
            time.sleep(4)
            server.start()
            assert client.wait(120) == 0
        finally:
            client.kill()
    record = server.api.record(match)
    assert (record["forced"], record["result"]["reason"]) == ([], "round_limit")


def test_a_dead_child_is_restarted_and_a_stop_leaves_nothing_behind(restarted_server):
    server = running(restarted_server)
    owner = server.account("survivor")
    for pid in [server.child("web"), server.child("worker --queue bulk")]:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: "web server exited" in server.log)
    match = owner.new_match("careful", "random")
    eventually(lambda: server.api.match(match)["status"] == "finished")
    assert server.log.count("Restarting it") == 2

    family = descendants(server.process.pid)
    with ThreadPoolExecutor() as threads:
        parked = threads.submit(owner.get, "turns/", wait=30)
        eventually(lambda: parked.running() and ok(owner.get("turns/", wait=0.5)))
        assert server.stop() == 0
        assert ok(parked.result())["turns"] == []
    assert len(family) >= 8
    eventually(lambda: not any(map(alive, family)))


def check_killing_serve_leaves_nothing_behind(server):
    family = descendants(server.process.pid)
    server.process.kill()
    assert len(family) >= 4
    eventually(lambda: not any(map(alive, family)))


def test_a_taken_port_is_one_clear_line(own_server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = own_server.run("serve", "--port", port)
    assert run.returncode == 1
    assert run.stderr == f"Error: Cannot listen on 127.0.0.1:{port}: Address already in use.\n"


def test_account_create_prints_only_the_key_even_before_a_first_start(own_server):
    run = own_server.run("account", "create", "first", "--admin")
    assert re.fullmatch(r"kb_\S+\n", run.stdout)
    again = own_server.run("account", "create", "First")
    assert (again.returncode, again.stdout) == (1, "")
    assert again.stderr == "Error: There is already an account named 'First'.\n"
