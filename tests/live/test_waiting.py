"""Long polls against a real server. A poll that was not woken would come back empty."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import httpx
import psycopg
import pytest

from games.engine.referee import Referee
from games.rules import GAMES
from tests.support.api import eventually, hasty, ok, refused, sent
from tests.support.server import POSTGRES_URL

LONG_WAIT = "SELECT 1 FROM pg_locks WHERE clock_timestamp() - waitstart > '1 s'"


@pytest.fixture
def park(server):
    """Sends a poll, and returns a function that reads its answer."""
    with ExitStack() as connections:

        def park(path, key=None, moves=None):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=20)
            connections.callback(connection.close)
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            method, body = ("POST", json.dumps({"moves": moves})) if moves else ("GET", None)
            headers["Content-Type"] = "application/json"
            connection.request(method, f"/api/v1/{path}", body, headers)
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


def test_a_move_is_committed_before_its_request_waits_for_the_reply(server, new_player, park):
    north, south = new_player(), new_player()
    match = server.organiser.new_match(north.name, south.name, move_seconds=None)
    answer = park("moves/?wait=30&since=0", north.key, [sent(match, "draw")])
    [turn] = ok(south.get("turns/", wait=30))["turns"]
    assert turn == south.match(match)
    ok(south.move(turn, "draw"))
    results = [{"match": match["id"], "status": 200}]
    news = {"turns": [north.match(match)], "ended": [], "cursor": "0"}
    assert answer() == {"results": results, **news}


def test_a_refused_move_is_answered_without_a_wait(server, new_player, park):
    north, south = new_player(), new_player()
    match = server.organiser.new_match(north.name, south.name)
    answer = park("moves/?wait=30", south.key, [sent(match, "draw")])()
    assert (answer["results"][0]["code"], answer["turns"]) == ("not_your_turn", [])


def test_a_key_that_is_revoked_while_it_waits_is_told_nothing(server, new_player, park):
    north, south = new_player(), new_player()
    match = server.organiser.new_match(north.name, south.name)
    answer = park("moves/?wait=30", north.key, [sent(match, "draw")])
    [turn] = ok(south.get("turns/", wait=30))["turns"]
    ok(server.organiser.post(f"players/{north.name}/key/"), 201)
    ok(south.move(turn, "draw"))
    assert answer()["status"] == 401
    refused(north.play([sent(match | {"turn": 2}, "draw")], wait=1), 401, "bad_key")


def test_a_crowd_that_sends_every_move_twice_makes_it_once_and_sees_only_its_own_cards(
    server, new_player
):
    def play(player, seat):
        seen, news = {}, {"turns": [], "ended": [], "cursor": "0"}
        while not news["ended"]:
            moves = [sent(match, hasty(match)) for match in news["turns"]]
            seen |= {match["turn"]: (match["view"], hasty(match)) for match in news["turns"]}
            double = threads.submit(player.play, moves)
            news = ok(player.play(moves, wait=30, since=0))
            for answer in (news, ok(double.result())):
                assert [result["status"] for result in answer["results"]] == [200] * len(moves)
        record = player.record(news["ended"][0])
        referee = Referee.start(GAMES["lama"], 2, record["options"], record["seed"])
        for turn, move in enumerate(record["moves"]):
            if referee.to_move == seat:
                assert seen.pop(turn) == (referee.view(seat), move)
            referee.play(move)
        assert not seen

    players = [new_player() for _ in range(8)]
    for north, south in zip(players[::2], players[1::2], strict=True):
        server.organiser.new_match(north.name, south.name, options={"round_limit": 2})
    with ThreadPoolExecutor(2 * len(players)) as threads:
        list(threads.map(play, players, [0, 1] * 4))


@pytest.mark.skipif(not POSTGRES_URL, reason="On SQLite all writers wait for one lock.")
def test_retries_of_a_move_that_waits_for_a_lock_hold_up_no_other(server, new_player, park):
    unlucky, other = new_player(), new_player()
    locked, free = (server.organiser.new_match(each.name, "greedy") for each in (unlucky, other))
    with psycopg.connect(server.env["DATABASE_URL"]) as database:
        database.execute("SELECT 1 FROM games_match WHERE id = %s FOR UPDATE", [locked["id"]])
        answers = [park("moves/?wait=0", unlucky.key, [sent(locked, "draw")]) for _ in range(12)]
        eventually(lambda: database.execute(LONG_WAIT).fetchone())
        assert ok(other.play([sent(free, "draw")], wait=30))["turns"][0]["turn"] > 1
        assert unlucky.match(locked)["turn"] == 0
    assert [answer()["results"][0]["status"] for answer in answers] == [200] * 12


@pytest.mark.skipif(not POSTGRES_URL, reason="On SQLite all writers wait for one lock.")
def test_a_locked_key_holds_up_nobody(server, new_player):
    player = new_player()
    with psycopg.connect(server.env["DATABASE_URL"]) as database:
        database.execute("SELECT 1 FROM players_key WHERE last_used_at IS NULL FOR UPDATE")
        assert ok(player.play([], wait=0))["results"] == []


def test_a_body_arrives_with_the_upgrade_header_of_javas_client(server, new_player):
    headers = {"Connection": "Upgrade", "Upgrade": "h2c"}
    headers["Authorization"] = f"Bearer {new_player().key}"
    answer = server.http.post(f"{server.url}/api/v1/moves/", json={"moves": []}, headers=headers)
    assert ok(answer) == {"results": []}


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


def test_repeats_of_a_form_that_is_under_way_hold_no_thread(server):
    def send():
        return httpx.post(
            f"{server.url}/sign-in/", data=form, cookies=cookies, trust_env=False, timeout=60
        )

    def change_sent_form(statement):
        code = f"from config.models import SentForm; rows = SentForm.objects.all(); {statement}"
        server.run("manage", "shell", "-c", code, check=True)

    server.account("twice", "--password", "long enough")
    cookies = {"csrftoken": "t" * 32}
    form = {"username": "twice", "password": "long enough", "csrfmiddlewaretoken": "t" * 32}
    assert send().status_code == 302
    change_sent_form("from django.utils import timezone as z; rows.update(answer=None, at=z.now())")
    with ThreadPoolExecutor(12) as threads:
        repeats = [threads.submit(send) for _ in range(12)]
        for _ in range(50):
            ok(server.api.get("games/"))
        assert not any(repeat.done() for repeat in repeats)
        change_sent_form("rows.delete()")  # as when the first one has failed
        sessions = {repeat.result().cookies["sessionid"] for repeat in repeats}
    assert len(sessions) == 1
