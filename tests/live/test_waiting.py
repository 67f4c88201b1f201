"""Long polls against a real server. A poll that was not woken would come back empty."""

import json
import socket
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import psycopg
import pytest

from tests.support.api import eventually, ok, refused
from tests.support.server import POSTGRES_URL


@pytest.fixture
def park(server):
    """Sends a poll, and returns a function that reads its answer."""
    with ExitStack() as connections:

        def park(path, key=None):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=20)
            connections.callback(connection.close)
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            connection.request("GET", f"/api/v1/{path}", headers=headers)
            return lambda: json.load(connection.getresponse())

        yield park


def settle(server):
    """Requests are served in order, so after a few round trips the earlier polls are parked."""
    for _ in range(3):
        ok(server.api.get("games/"))


def test_each_poll_is_woken_by_its_own_news_in_any_order(server, new_player, park):
    opener, waiters = new_player(), [new_player() for _ in range(3)]
    matches = [server.organiser.new_match(opener.name, waiter.name) for waiter in waiters]
    answers = [park("turns/?wait=30", waiter.key) for waiter in waiters]
    settle(server)
    for index in (1, 2, 0):
        ok(opener.move(matches[index], "draw"))
        assert [match["id"] for match in answers[index]()["turns"]] == [matches[index]["id"]]


def test_an_ending_wakes_even_a_first_poll_and_the_spectators(server, new_player, park):
    leaver, stayer = new_player(), new_player()
    match = server.organiser.new_match(leaver.name, stayer.name)
    news = park("turns/?wait=30", stayer.key)
    events = park(f"matches/{match['id']}/events/?wait=30")
    settle(server)
    ok(leaver.post(f"matches/{match['id']}/resign/"))
    assert [ended["end_reason"] for ended in news()["ended"]] == ["forfeit"]
    assert events()["status"] == "finished"


def test_a_poll_with_no_news_comes_back_empty(new_player):
    assert ok(new_player().get("turns/", wait=0.2))["turns"] == []


def test_parked_polls_hold_no_thread_and_no_connection(server, new_player, park):
    opener, waiter = new_player(), new_player()
    match = server.organiser.new_match(opener.name, waiter.name)
    answers = [park("turns/?wait=30", waiter.key) for _ in range(100)]
    settle(server)

    assert len(list(Path(f"/proc/{server.child('web')}/task").iterdir())) < 15
    if POSTGRES_URL:
        with psycopg.connect(POSTGRES_URL) as database:
            query = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s"
            assert database.execute(query, [server.name]).fetchone()[0] < 20  # workers included
    ok(opener.move(match, "draw"))
    assert all(answer()["turns"] for answer in answers)


def test_parked_polls_are_limited_for_each_key_and_freed_by_hanging_up(server, new_player):
    greedy, other = new_player(), new_player()
    headers = f"Host: localhost\r\nAuthorization: Bearer {greedy.key}\r\n"
    request = f"GET /api/v1/turns/?wait=30 HTTP/1.1\r\n{headers}\r\n"
    with ExitStack() as connections:
        for _ in range(256):
            connection = socket.create_connection(("127.0.0.1", server.port))
            connections.enter_context(connection).sendall(request.encode())
        settle(server)
        response = greedy.get("turns/", wait=1)
        assert "256 polls" in refused(response, 429, "throttled")["detail"]
        ok(other.get("turns/", wait=0.1))
    eventually(lambda: greedy.get("turns/", wait=0.1).status_code == 200, seconds=15)


def test_a_chunked_body_is_read_and_a_huge_one_refused(server, new_player):
    headers = {"Authorization": f"Bearer {new_player().key}", "Content-Type": "application/json"}

    def post(*chunks):
        return server.http.post(f"{server.url}/api/v1/moves", content=iter(chunks), headers=headers)

    assert ok(post(b'{"moves"', b": []}")) == {"results": []}
    assert "1,048,576" in refused(post(b" " * 2**20, b"{}"), 413, "body_too_large")["detail"]


def test_a_poll_of_a_tournament_hears_of_its_new_status(server, new_player, park):
    cup = server.organiser.new_tournament(new_player().name, "greedy")
    path = f"tournaments/{cup['id']}/"
    assert ok(server.api.get(path, wait=0.1))["status"] == "running"
    answer = park(f"{path}?wait=30")
    settle(server)
    ok(server.organiser.post(f"{path}cancel/"))
    assert answer()["status"] == "cancelled"
