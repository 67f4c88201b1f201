"""The WebSocket's protocol, against a real server."""

from socket import create_connection

import httpx
import pytest
from websockets import InvalidStatus

from tests.support.api import eventually, hasty, ok, refused, sent
from tests.support.sockets import Socket

NOTHING = {"turns": [], "ended": [], "cursor": "0"}


def test_it_tells_what_rest_tells_and_each_position_once(server, new_player):
    north, south = new_player(), new_player()
    match = server.organiser.new_match(north.name, south.name, move_seconds=None)
    with Socket(server.url, north.key) as first, Socket(server.url, south.key) as second:
        assert first.receive() == ok(north.get("turns/"))
        assert second.receive() == NOTHING
        other = server.organiser.new_match(south.name, north.name, move_seconds=None)
        assert second.receive()["turns"] == [south.match(other)]

        assert first.play(sent(match, "draw")) == [{"match": match["id"], "status": 200}]
        assert second.receive()["turns"] == [south.match(match)]
        ok(server.organiser.post(f"matches/{other['id']}/cancel/"))
        news = second.receive()
        assert (news["turns"], news["ended"]) == ([], [south.match(other)])
        assert news["cursor"] == ok(south.get("turns/"))["cursor"]


def test_moves_get_the_results_that_rest_gives(server, new_player):
    north, south = new_player(), new_player()
    match = server.organiser.new_match(north.name, south.name)
    moves = [sent(match, "fly"), None, sent(match | {"turn": 7}, "draw"), {"match": "x"}]
    with Socket(server.url, north.key) as socket:
        socket.receive()
        assert socket.play(*moves) == ok(north.play(moves))["results"]
        assert [result["status"] for result in socket.play(*[sent(match, "draw")] * 2)] == [200] * 2
    assert north.match(match)["turn"] == 1


def test_a_client_that_drops_its_connection_after_every_move_loses_nothing(server, new_player):
    me = new_player()
    match = server.organiser.new_match(me.name, "careful", options={"round_limit": 1})
    unanswered, made, news = [], {}, NOTHING
    while not news["ended"]:
        with Socket(server.url, me.key, since=news["cursor"], events=True) as socket:
            news = socket.receive()
            socket.send(moves=unanswered)
            while "results" not in (message := socket.receive()):
                news = message
            assert [result["status"] for result in message["results"]] == [200] * len(unanswered)
            new = [turn for turn in news["turns"] if turn["turn"] not in made]
            assert all(len(turn["events"]) > 0 or turn["turn"] == 0 for turn in new)
            made |= {turn["turn"]: hasty(turn) for turn in new}
            socket.send(moves=(unanswered := [sent(turn, hasty(turn)) for turn in new]))
    record = me.record(match)
    assert ({turn: record["moves"][turn] for turn in made}, record["forced"]) == (made, [])


def test_it_sends_more_turns_and_endings_than_one_answer_holds(server, new_player):
    north, south = new_player(), new_player()
    ids = sorted(server.organiser.new_match(north.name, south.name)["id"] for _ in range(105))

    def told(field):
        with Socket(server.url, north.key, since="0") as socket:
            return sorted(match["id"] for _ in range(2) for match in socket.receive()[field])

    assert told("turns") == ids
    for id in ids:
        ok(server.organiser.post(f"matches/{id}/cancel/"))
    assert told("ended") == ids


def test_an_ending_in_the_same_commit_as_a_turn_is_told_too(server):
    owner = server.account("both-sides")
    north, _ = (owner.new_player(name) for name in ("both-north", "both-south"))
    short = owner.new_match("both-south", "both-north", options={"round_limit": 1})
    long = owner.new_match("both-south", "both-north")
    with Socket(server.url, north.key) as socket:
        socket.receive()
        ok(owner.play([sent(short, "quit"), sent(short | {"turn": 1}, "quit"), sent(long, "draw")]))
        news = socket.receive()
    assert [[each["id"] for each in news[field]] for field in ("ended", "turns")] == [
        [short["id"]],
        [long["id"]],
    ]


def test_a_revoked_key_ends_an_idle_connection(server, new_player):
    me = new_player()
    with Socket(server.url, me.key) as socket:
        socket.receive()
        ok(server.organiser.post(f"players/{me.name}/key/"), 201)
        socket.ends_with(401, "bad_key")


def test_a_connected_player_is_online(server, new_player):
    me = new_player()
    assert not ok(me.get(f"players/{me.name}/"))["online"]
    with Socket(server.url, me.key):
        eventually(lambda: ok(me.get(f"players/{me.name}/"))["online"])


@pytest.mark.parametrize(
    ("message", "status", "code"),
    [
        ('{"key": "kb_wrong"}', 401, "bad_key"),
        ('{"moves": []}', 401, "not_authenticated"),
        ('{"key": 5}', 400, "invalid"),
        ('{"key": "k", "since": "yesterday"}', 400, "invalid"),
        ('{"key": "k", "wait": 3}', 400, "invalid"),
        ('{"key": "\\ud800"}', 400, "invalid"),
        ("[]", 400, "malformed_json"),
        ("hello", 400, "malformed_json"),
        (b"{}", 400, "malformed_json"),
    ],
)
def test_a_bad_first_message_gets_an_error(server, message, status, code):
    with Socket(server.url) as socket:
        socket.raw.send(message)
        socket.ends_with(status, code)


def test_a_bad_later_message_gets_an_error(server, new_player):
    with Socket(server.url, new_player().key) as socket:
        socket.send(moves=[{}] * 101)
        assert "100" in socket.ends_with(400, "invalid")["detail"]


def test_neither_a_session_nor_a_header_authenticates(server):
    key = server.account("with-cookie", "--password", "long enough").key
    jar = {"csrftoken": "a" * 32}
    form = {"username": "with-cookie", "password": "long enough", "csrfmiddlewaretoken": "a" * 32}
    signed_in = httpx.post(f"{server.url}/sign-in/", data=form, cookies=jar, trust_env=False)
    headers = {"Cookie": f"sessionid={signed_in.cookies['sessionid']}"}
    ok(httpx.get(f"{server.url}/api/v1/turns/", headers=headers, trust_env=False))
    headers["Authorization"] = f"Bearer {key}"
    with Socket(server.url, options={"additional_headers": headers}) as socket:
        socket.send(since="0")
        socket.ends_with(401, "not_authenticated")


def test_the_handshake_is_checked_as_any_request_is(server):
    assert "WebSocket" in refused(server.api.get("play/"), 400, "invalid")["detail"]
    connection = create_connection(("127.0.0.1", server.port))
    with pytest.raises(InvalidStatus) as refusal:
        Socket("http://other.test", options={"sock": connection})
    assert b"disallowed_host" in refusal.value.response.body
