"""Clients that send nothing, read nothing or flood, against a server with little patience."""

import socket
import time
from contextlib import ExitStack, suppress
from itertools import count

import psutil
import pytest
from websockets import ClientProtocol, ConnectionClosed, Frame, Opcode
from websockets.uri import parse_uri

from tests.support.api import eventually, ok
from tests.support.server import Server
from tests.support.sockets import Socket

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("impatient")]

SETTINGS = {
    "KORTBORD_IDLE_SECONDS": "2",
    "KORTBORD_MAX_PARKED_POLLS": "2",
    "KORTBORD_MAX_REQUESTS": "300",
    "KORTBORD_UPLOADS": "true",
}
_numbers = count()


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("impatient"), **SETTINGS) as server:
        yield server.start()
        assert "Traceback" not in server.log


@pytest.fixture
def account(impatient):
    return impatient.account(f"account-{next(_numbers)}")


@pytest.fixture
def connection(impatient):
    with socket.create_connection(("127.0.0.1", impatient.port), timeout=60) as connection:
        yield connection


def until_closed(connection):
    received = b""
    with suppress(ConnectionResetError):
        while piece := connection.recv(1 << 16):
            received += piece
    return received


def frame(opcode, data=b"", fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def open_raw_socket(connection, key):
    """A WebSocket that reads nothing and answers no ping, unless the test does."""
    handshake = ClientProtocol(parse_uri("ws://localhost/api/v1/play/")).connect()
    connection.sendall(handshake.serialize())
    assert connection.recv(1 << 16).startswith(b"HTTP/1.1 101")
    connection.sendall(frame(Opcode.TEXT, b'{"key": "%s"}' % key.encode()))


@pytest.mark.parametrize("beginning", [b"", b"GET / HTTP/1.1\r\nHost: loc"])
def test_a_request_that_never_comes_is_given_up_on(connection, beginning):
    connection.sendall(beginning)
    assert until_closed(connection) == b""


def test_so_are_headers_that_come_a_byte_at_a_time(connection):
    def send_slowly():
        for byte in b"GET /" + b"a" * 300:
            connection.sendall(bytes([byte]))
            time.sleep(0.1)

    with pytest.raises(ConnectionError):
        send_slowly()


def test_a_long_poll_is_not_silence(account):
    assert ok(account.get("turns/", wait=3))["turns"] == []


@pytest.mark.usefixtures("sandbox")
def test_two_uploads_that_stop_halfway_do_not_block_their_account(impatient, account):
    account.new_player("laptop", uploads=True)
    head = (
        "POST /api/v1/players/laptop/versions/ HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {account.key}\r\nContent-Length: {9 << 20}\r\n\r\n"
    )
    with ExitStack() as stack:
        uploads = [socket.create_connection(("127.0.0.1", impatient.port), 60) for _ in range(2)]
        for upload in uploads:
            stack.enter_context(upload).sendall(head.encode() + bytes(2 << 20))
        for answer in map(until_closed, uploads):
            assert answer.startswith(b"HTTP/1.1 408")
            assert b"received nothing for 2 s" in answer
        ok(account.upload("laptop", "#" * (2 << 20)), 201)


def test_a_socket_that_sends_no_key_is_given_up_on(impatient):
    with Socket(impatient.url) as silent:
        silent.ends_with(408, "request_timeout")


def test_a_socket_stays_open_only_while_it_answers_pings(impatient, account, connection):
    with Socket(impatient.url, account.key) as alive:
        alive.receive()
        open_raw_socket(connection, account.key)
        assert b'"request_timeout"' in until_closed(connection)
        assert alive.play() == []


def test_a_socket_that_reads_nothing_is_dropped(impatient, account, connection):
    def is_open():
        ports = [each.raddr and each.raddr.port for each in web.net_connections()]
        return connection.getsockname()[1] in ports

    web = psutil.Process(impatient.child("web"))
    open_raw_socket(connection, account.key)
    echoed = frame(Opcode.TEXT, b'{"moves": [{"match": "%s"}]}' % (b"x" * 900_000))
    connection.settimeout(1)
    with pytest.raises(TimeoutError):  # The server stops reading, and so does not store it all.
        connection.sendall(echoed * 100)
    assert is_open()
    eventually(lambda: not is_open())


@pytest.mark.parametrize("pieces", [1, 3])
def test_a_huge_message_is_refused(impatient, account, pieces):
    with Socket(impatient.url, account.key) as client:
        client.receive()
        with suppress(ConnectionClosed):
            client.raw.send([" " * (2**20 // pieces + 1)] * pieces)
        assert "1,048,576" in client.ends_with(413, "body_too_large")["detail"]


@pytest.mark.parametrize(
    "flood",
    [
        frame(Opcode.PING) * 5000,
        frame(Opcode.TEXT, fin=False) + frame(Opcode.CONT, fin=False) * 5000,
    ],
    ids=["pings", "empty fragments"],
)
def test_a_flood_of_frames_is_refused(account, connection, flood):
    open_raw_socket(connection, account.key)
    connection.sendall(flood)
    assert b"2,000 frames" in until_closed(connection)


def test_each_message_counts_as_a_request(impatient, account):
    with Socket(impatient.url, account.key) as client:
        with suppress(ConnectionClosed):
            for _ in range(601):  # too many also if a new minute begins among them
                client.send(moves=[])
        error = client.ends_with(429, "throttled")
    assert ("300 requests" in error["detail"], error["retry_after"] > 0) == (True, True)


def test_sockets_count_among_a_keys_waiting_polls(impatient, account):
    with Socket(impatient.url, account.key) as one, Socket(impatient.url, account.key) as other:
        one.receive(), other.receive()
        with Socket(impatient.url, account.key) as third:
            third.ends_with(429, "throttled")
    eventually(lambda: account.get("turns/", wait=0.1).is_success)
