"""`connect` over a WebSocket, against a real server."""

import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from games.client.play_channel import PlayChannel
from games.client.transport import Transport
from tests.support.api import eventually, ok, sent
from tests.support.server import KORTBORD, Server
from tests.support.sockets import Socket

pytestmark = pytest.mark.slow


@pytest.fixture
def channel_of(server):
    with ExitStack() as stack:

        def channel_of(player):
            transport = stack.enter_context(closing(Transport(server.url, player.key, print)))
            channel = stack.enter_context(closing(PlayChannel(transport, print, events=False)))
            channel.exchange([])
            return channel

        yield channel_of


def test_it_keeps_unanswered_turns_with_the_most_urgent_first(server, new_player, channel_of):
    me, other = new_player(), new_player()
    channel = channel_of(me)
    slow, ended, fast = (
        server.organiser.new_match(me.name, other.name, move_seconds=s) for s in (900, 600, 300)
    )
    ok(server.organiser.post(f"matches/{ended['id']}/cancel/"))
    update = eventually(lambda: (update := channel.exchange([])).ended and update)
    assert [turn.match["id"] for turn in update.turns] == [fast["id"], slow["id"]]
    update = channel.exchange([sent(fast, "draw")])
    assert [turn.match["id"] for turn in update.turns] == [slow["id"]]


def test_a_turn_that_arrives_while_the_bot_thinks_has_its_clock_running(
    server, new_player, channel_of
):
    me = new_player()
    channel = channel_of(me)
    server.organiser.new_match(me.name, "greedy")
    eventually(lambda: not channel._socket._arrivals.empty())
    thought_until = time.monotonic()
    [turn] = channel.exchange([]).turns
    assert turn.arrived <= thought_until


def test_it_plays_on_after_a_restart_and_stops_for_a_revoked_key(tmp_path):
    def log():
        return (tmp_path / "log").read_text()

    with Server(tmp_path) as server, (tmp_path / "log").open("w") as file:
        owner = server.start().account("owner")
        key = owner.new_player("mine").key
        command = [KORTBORD, "connect", "careful", "--url", server.url, "--key", key]
        with subprocess.Popen(command, stdout=file, stderr=file) as connect, ExitStack() as stack:
            stack.callback(connect.kill)
            eventually(lambda: "over a WebSocket" in log())
            with Socket(server.url, key) as socket:
                socket.receive()
                server.stop()
                assert "stopping" in socket.ends_with(503, "unavailable")["detail"]
            server.start()
            match = owner.new_match("mine", "greedy", options={"round_limit": 1})
            eventually(lambda: match["id"] in log() and log().count("over a WebSocket") == 2)
            ok(owner.post("players/mine/key/"), 201)
            assert connect.wait(60) == 1
        assert owner.record(match)["forced"] == []
    assert "refused the key" in log().splitlines()[-1]
