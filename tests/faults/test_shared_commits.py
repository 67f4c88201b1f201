"""Many callers' moves in one commit, with web processes that die or that share the callers."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from websockets import ConnectionClosed

from tests.faults.deployments import Production
from tests.support.api import eventually, ok, sent
from tests.support.sockets import Socket

CALLERS = 6
GATE = """
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        SET LOCAL lock_timeout = 0;
        PERFORM pg_advisory_xact_lock(CASE WHEN NEW.id = '{first}' THEN 1 ELSE 2 END);
        RETURN NEW;
    END $$;
    CREATE CONSTRAINT TRIGGER gate AFTER UPDATE ON games_match {when}
    FOR EACH ROW EXECUTE FUNCTION gate();
"""
"""Holds a transaction up while the test has lock 1, for the first match, or 2, for any other."""
HELD_AT = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = %s AND NOT granted"
FREE_MATCHES = "SELECT id FROM games_match FOR UPDATE SKIP LOCKED"


def begin_to_draw(server, player, match):
    """A connection on which the move has been sent, and its answer not yet read."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Authorization": f"Bearer {player.key}", "Content-Type": "application/json"}
    body = json.dumps({"moves": [sent(match, "draw")]}).encode()
    connection.request("POST", "/api/v1/moves/?wait=0", body, headers)
    return connection


@pytest.mark.parametrize(
    ("when", "turn_after"), [("INITIALLY IMMEDIATE", 0), ("INITIALLY DEFERRED", 1)]
)
def test_the_web_server_killed_before_or_during_a_shared_commit(deploy, when, turn_after):
    with (
        deploy() as play,
        ThreadPoolExecutor(CALLERS) as threads,
        play.server.postgres.connect() as database,
    ):
        players = [play.organiser.new_player(f"p{n}") for n in range(CALLERS)]
        matches = [
            play.organiser.new_match(f"p{n}", "south", move_seconds=None) for n in range(CALLERS)
        ]
        database.autocommit = True
        database.execute(GATE.format(first=matches[0]["id"], when=when))
        database.execute("SELECT pg_advisory_lock(1), pg_advisory_lock(2)")

        def send(number):
            return players[number].play([sent(matches[number], "draw")], wait=0)

        first = threads.submit(send, 0)
        eventually(lambda: database.execute(HELD_AT, [1]).fetchone())
        others = [begin_to_draw(play.server, players[n], matches[n]) for n in range(1, CALLERS)]
        for _ in range(20):  # Requests are served in order, so by now theirs have queued up.
            ok(play.api.get("games/"))
        database.execute("SELECT pg_advisory_unlock(1)")
        ok(first.result())
        eventually(lambda: database.execute(HELD_AT, [2]).fetchone())
        assert len(database.execute(FREE_MATCHES).fetchall()) == 1  # one transaction has the rest

        play.server.kill("web")
        for connection in others:
            with closing(connection), pytest.raises(ConnectionError):
                connection.getresponse()
        database.execute("SELECT pg_advisory_unlock(2)")
        play.server.start("web")

        assert [play.api.match(match)["turn"] for match in matches[1:]] == [turn_after] * 5
        for answer in threads.map(send, range(CALLERS)):
            assert ok(answer)["results"][0]["status"] == 200
        assert [match["turn"] for match in ok(play.keys[1].get("turns/"))["turns"]] == [1] * CALLERS


@pytest.mark.parametrize(
    ("when", "turn_after"), [("INITIALLY IMMEDIATE", 0), ("INITIALLY DEFERRED", 1)]
)
def test_a_socket_gets_no_result_before_the_commit_and_one_when_it_sends_again(
    deploy, when, turn_after
):
    with deploy() as play, play.server.postgres.connect() as database:
        match = play.organiser.new_match("north", "south", move_seconds=None)
        database.autocommit = True
        database.execute(GATE.format(first=match["id"], when=when))
        database.execute("SELECT pg_advisory_lock(1)")
        with Socket(play.server.url, play.keys[0].key) as socket:
            socket.receive()
            socket.send(moves=[sent(match, "draw")])
            eventually(lambda: database.execute(HELD_AT, [1]).fetchone())
            play.server.kill("web")
            with pytest.raises(ConnectionClosed):
                socket.receive()
        database.execute("SELECT pg_advisory_unlock(1)")
        play.server.start("web")

        with Socket(play.server.url, play.keys[0].key) as socket:
            assert len(socket.receive()["turns"]) == 1 - turn_after
            assert socket.play(sent(match, "draw"))[0]["status"] == 200
        assert play.api.match(match)["turn"] == 1


def test_players_on_two_web_servers_play_the_same_tournaments(play, undisturbed, tmp_path):
    with Production(tmp_path, play.server.postgres, play.server.redis) as second:
        second.env = play.server.env
        second.start("web")
        play.socket_url = second.url
        play.reach_the_middle()
        play.struck()
        play.check(undisturbed)
