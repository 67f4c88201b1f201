"""A server that runs out of open files or disk, or whose clients stop reading."""

import os
import resource
import socket
import subprocess
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPConnection

import psutil
import pytest

from tests.faults.deployments import Embedded
from tests.support.api import eventually, ok, refused

POLLS = 250


def start_with_file_limit(server, soft, hard):
    return server.start(
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
    )


def statuses_of_many_polls(server):
    """Parks them, then wakes those that were let in with a move."""
    owner = server.account("owner")
    opener, waiter = owner.new_player("opener"), owner.new_player("waiter")
    match = owner.new_match("opener", "waiter")
    polls = [HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(POLLS)]
    for poll in polls:
        poll.request(
            "GET", "/api/v1/turns/?wait=30", headers={"Authorization": f"Bearer {waiter.key}"}
        )
    eventually(lambda: opener.get("turns/").is_success)  # It queues behind the polls.
    eventually(lambda: opener.move(match, "draw").is_success)
    answers = [poll.getresponse() for poll in polls]
    for answer in answers:
        assert (b'"unavailable"' if answer.status == 503 else b'"legal_moves"') in answer.read()
    for poll in polls:
        poll.close()
    return Counter(answer.status for answer in answers)


def test_a_low_limit_on_open_files_is_raised(tmp_path):
    with Embedded(tmp_path) as server:
        assert statuses_of_many_polls(start_with_file_limit(server, 256, 4096)) == {200: POLLS}


def test_one_that_cannot_be_is_met_with_503_and_one_line_in_the_log(tmp_path):
    with Embedded(tmp_path) as server:
        statuses = statuses_of_many_polls(start_with_file_limit(server, 256, 256))
        assert statuses.keys() == {200, 503}
        assert statuses[200] > 100

        with ExitStack() as silent:
            for _ in range(300):
                silent.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            last = silent.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
            assert last.recv(12) == b"HTTP/1.1 503"
        eventually(lambda: server.api.get("/readyz").is_success)
        [_serving, warning] = [line for line in server.log.splitlines() if " INFO " not in line]
        assert "ulimit" in warning


def test_downloads_that_stop_reading_stall_nobody(tmp_path):
    with Embedded(tmp_path) as server, ExitStack() as downloads:
        organiser = server.start().account("organiser", "--organiser")
        long = {"edition": "party", "target_score": 200, "round_limit": 100}
        cup = organiser.new_tournament("careful", "greedy", rotations=450, options=long)
        eventually(lambda: organiser.tournament(cup)["status"] == "finished", seconds=300)
        path = f"/api/v1/tournaments/{cup['id']}/export.jsonl"
        assert len(server.api.get(path).content) > 8 * 2**20  # more than the sockets will hold

        for _ in range(9):
            download = downloads.enter_context(socket.socket())
            download.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            download.connect(("127.0.0.1", server.port))
            download.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        web = psutil.Process(server.child("web"))
        eventually(lambda: web.cpu_percent(1) < 10)  # every download has stalled
        ok(server.api.get("/healthz"))
        ok(server.api.get("tournaments/"))
        assert "Traceback" not in server.log


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "home").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]).returncode:
        pytest.skip("Mounting a small disk takes root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_not_ready(tmp_path, small_disk):
    with Embedded(tmp_path) as server:
        ok(server.start().api.get("/readyz"))
        with suppress(OSError):
            (small_disk / "filler").write_bytes(os.urandom(32 * 2**20))
        assert "disk is full" in refused(server.api.get("/readyz"), 503, "unavailable")["detail"]
        ok(server.api.get("/healthz"))
        (small_disk / "filler").unlink()
        eventually(lambda: server.api.get("/readyz").is_success)
