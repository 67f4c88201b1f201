"""`kortbord connect` against a scripted server."""

import json
import socket
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from click.testing import CliRunner

from games.cli import remote_player
from games.cli.connect import connect
from games.client import play_channel, transport
from games.client.play_socket import PendingTurn
from games.client.retry import backoff, retry_after
from tests.support.bots import write_files

DROP, HANG = "drop", "hang"
RESULT = {"places": [2, 1], "scores": [41, 7], "reason": "completed"}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        if url.path == "/api/v1/players/":
            self.send(*self.server.own_players)
            return
        if url.path == "/api/v1/play/":
            self.send(*problem(404, "An older server has no WebSocket."))
            return
        sent = json.loads(self.rfile.read(length))["moves"] if length else None
        self.server.requests.append((url.path, sent or dict(parse_qsl(url.query))))
        self.server.queries.append(url.query)
        self.server.was_proxy = bool(url.netloc)
        self.server.keys.add(self.headers["Authorization"])
        step = self.server.script.pop(0) if self.server.script else problem(401, "Script over")
        if step == HANG:
            self.server.hanging.set()
            self.rfile.read()  # Until the client gives up.
        elif step != DROP:
            self.send(*step)

    def send(self, status, body, headers):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "30")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.queries, server.keys = [], [], [], set()
        server.hanging = threading.Event()
        server.own_players = problem(403, "This key only plays as me.")
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("KORTBORD_URL", server.url)
        monkeypatch.setenv("KORTBORD_KEY", "secret")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time stands still but for what a test adds, and pauses are noted rather than taken."""
    clock = SimpleNamespace(now=0, pauses=[])
    clock.monotonic, clock.sleep = lambda: clock.now, clock.pauses.append
    monkeypatch.setattr(transport, "time", clock)
    monkeypatch.setattr(remote_player, "time", clock)
    monkeypatch.setattr(play_channel, "time", clock)
    return clock


def match(name, **fields):
    table = {"id": name, "game": "lama", "players": ["me", "greedy"], "seat": 0, "turn": 4}
    position = {"view": {"game": "lama", "hand": ["3"]}, "legal_moves": ["play 3", "draw", "quit"]}
    return table | position | {"result": RESULT, "forced": [], "forfeits": []} | fields


def poll(turns="", ended=(), cursor="c", **more):
    news = {"turns": [match(name) for name in turns], "ended": ended, "cursor": cursor}
    return 200, news | more, {}


def taken(names):
    return 200, {"results": [{"match": name, "status": 200} for name in names]}, {}


def problem(status, detail, headers=None):
    return status, {"code": "some_code", "detail": detail}, headers or {}


def moves(names, move="play 3"):
    return "/api/v1/moves/", [{"match": name, "turn": 4, "move": move} for name in names]


END = poll(ended=[match("z")])


def run(server, script, *args, exit_code=0):
    server.script += script
    result = CliRunner().invoke(connect, args or ["greedy", "--matches=1"], catch_exceptions=False)
    assert (result.exit_code, server.script) == (exit_code, []), result.stderr
    return result


def test_it_polls_moves_in_a_batch_and_passes_the_cursor_on(server):
    result = run(server, [poll("ab", cursor="1+ &é"), taken("ab"), END])
    assert server.requests == [
        ("/api/v1/turns/", {"wait": "0"}),
        moves("ab"),
        ("/api/v1/turns/", {"wait": "10", "since": "1+ &é"}),
    ]
    assert server.keys == {"Bearer secret"}
    assert result.stdout == "z lama (me, greedy): place 2 of 2 in seat 0, completed\n"


def test_with_an_account_key_it_says_which_players_it_plays(server):
    assert "account key" not in run(server, [END]).stderr
    kinds = {"ada": "remote", "ada-bot": "remote", "ada-upload": "hosted"}
    players = [{"name": name, "kind": kind} for name, kind in kinds.items()]
    server.own_players = 200, {"results": players, "next": None}, {}

    assert "open in a browser. They are: ada, ada-bot. To play" in run(server, [END]).stderr


def test_it_needs_one_request_a_turn(server):
    results = taken("a")[1]["results"]
    script = [poll("a", cursor="1"), poll("b", cursor="2", results=results)]
    run(server, [*script, poll(ended=[match("z")], results=results)])
    assert server.requests[1:] == [moves("a"), moves("b")]
    assert server.queries[1:] == ["wait=10&since=1", "wait=10&since=2"]


def test_a_server_that_cannot_move_and_wait_is_asked_to_only_once(server):
    unknown = 400, {"code": "invalid", "detail": "wait: Unknown field."}, {}
    run(server, [poll("a"), unknown, taken("a"), poll("b"), taken("b"), END])
    sendings = zip(server.requests, server.queries, strict=True)
    assert [each for each in sendings if "moves" in each[0][0]] == [
        (moves("a"), "wait=10&since=c"),
        (moves("a"), ""),
        (moves("b"), ""),
    ]


@pytest.mark.parametrize(("host", "proxied"), [("127.0.0.1", False), ("cards.invalid", True)])
def test_a_proxy_is_used_but_never_for_this_machine(server, monkeypatch, host, proxied):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", server.url)
    run(server, [END], "greedy", "--matches=1", f"--url=http://{host}:{server.server_port}")
    assert server.was_proxy == proxied


def test_each_ending_is_printed_once(server):
    expired = match("a", result=None, end_reason="expired", players=["me", None])
    lost = match("b", forced=[0, 2, 4], forfeits=[{"seat": 0, "turn": 5}])
    script = [poll(ended=[expired]), poll(ended=[expired]), poll(ended=[expired, lost])]
    assert run(server, script, "greedy", "--matches=2").stdout.splitlines() == [
        "a lama (me, (open)): expired",
        "b lama (me, greedy): place 2 of 2 in seat 0, completed, 3 forced moves at the table, "
        "seat 0 forfeited",
    ]


@pytest.mark.parametrize(
    "setback",
    [DROP, problem(500, "Oops"), (502, "<html>", {}), (404, "no backend", {}), (200, "{", {})],
    ids=["dropped", "500", "502", "proxy", "cut short"],
)
def test_the_same_request_is_repeated_after_a_setback(server, setback):
    run(server, [poll("ab"), setback, taken("ab"), setback, END], "random", "--matches=1")
    _, sent, resent, asked, asked_again = server.requests
    assert (resent, asked_again) == (sent, asked)


def test_a_silent_server_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(play_channel, "TIMEOUT_SECONDS", 2)
    assert "timed out. Trying again." in run(server, [HANG, END]).stderr


def test_it_waits_for_a_server_that_is_not_there_yet(server, clock):
    def interrupt_the_third(seconds):
        clock.pauses.append(seconds)
        if len(clock.pauses) == 3:
            raise KeyboardInterrupt

    clock.sleep = interrupt_the_third
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run(server, [], "greedy", f"--url=http://127.0.0.1:{unheard.getsockname()[1]}")
    assert result.stderr.count("No answer from") == 1


def test_pauses_grow_to_two_seconds_and_start_afresh(server, clock):
    run(server, [DROP] * 8 + [poll(), DROP, END])
    *outage, afresh = clock.pauses
    assert max(outage[0], afresh) <= 0.1
    assert all(1 <= pause <= 2 for pause in outage[5:])
    assert len(set(outage[5:])) == 3
    assert backoff(10**6) <= 2


def test_retry_after_is_honoured(server, clock):
    run(server, [problem(429, "Slow down", {"Retry-After": "17"}), END])
    (pause,) = clock.pauses
    assert 17 <= pause <= 17.1


def test_retry_after_may_be_a_date_or_nonsense():
    assert 300 < retry_after(formatdate(time.time() + 600, usegmt=True)) <= 600
    assert [retry_after(text) for text in ("", "soon", "-5", "nan", "inf")] == [0, 0, 0, 0, 3600]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (problem(401, "Revoked.\n\x1b[2J"), "refused the key: 401 Revoked. \\x1b[2J."),
        (problem(403, "Not a player."), "refused the key: 403 Not a player."),
        (problem(400, "Bad cursor."), "refused /api/v1/turns/: 400 Bad cursor."),
        ((404, "<html>", {}), "does not answer as a Kortbord server does"),
        ((200, [], {}), "does not answer as a Kortbord server does"),
        ((301, "", {"Location": "/elsewhere"}), "redirects to /elsewhere"),
    ],
)
def test_a_lasting_refusal_ends_it_with_one_line(server, answer, expected):
    (line,) = run(server, [answer], exit_code=1).stderr.splitlines()
    assert expected in line


def test_a_key_revoked_in_mid_run_ends_it(server):
    assert "refused the key" in run(server, [poll("a"), (401, "", {})], exit_code=1).stderr


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["nobody"], "neither a file nor a built-in"),
        (["greedy", "--url=127.0.0.1:8000"], "The URL must be"),
        (["greedy", "--url=http://127.0.0.1:port"], "The URL must be"),
        (["greedy", "--key=nøkkel"], "The key"),
    ],
)
def test_bad_input_gets_one_line(server, args, expected):
    (line,) = run(server, [], *args, exit_code=1).stderr.splitlines()
    assert expected in line
    assert server.requests == []


def test_a_refused_move_is_logged_and_the_server_is_not_hammered(server, clock):
    refusal = {"match": "a", "status": 409, "code": "move_forced", "detail": "Too late."}
    result = run(server, [poll("a"), poll("a", results=[refusal]), taken("a"), END])
    assert "'play 3' was refused in a at turn 4 (move_forced). Too late." in result.stderr
    assert clock.pauses == [remote_player.IDLE_SECONDS]


def test_a_slow_bot_sends_what_it_has_and_asks_what_is_urgent(server, clock):
    def slow(view, legal_moves, rng_seed):
        clock.now += 0.6 * remote_player.BATCH_SECONDS
        return "draw"

    server.script += [poll("abcd"), taken("ab"), poll("ucd"), taken("uc"), END]
    http = transport.Transport(server.url, "secret", print)
    next(filter(None, remote_player.RemotePlayer(http, slow, print).play()))
    http.close()
    assert server.requests[1::2] == [moves("ab", "draw"), moves("uc", "draw")]


def test_a_turn_whose_time_has_run_out_does_not_delay_the_others():
    now = time.monotonic()
    left = {"overdue": 5, "untimed": None, "later": 900, "soon": 600}
    turns = [PendingTurn(match(name, seconds_left=left[name]), arrived=now - 10) for name in left]
    ordered = [turn.match["id"] for turn in sorted(turns, key=PendingTurn.urgency)]
    assert ordered == ["soon", "later", "untimed", "overdue"]


def test_an_error_in_the_bot_is_shown_and_the_run_goes_on(server, tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("moves = {1: 'quit'}\nchoose = lambda *_: moves.pop(1)\n")
    result = run(server, [poll("ab"), taken("ab"), END], str(path), "--matches=1")
    assert [move["move"] for move in server.requests[1][1]] == ["quit", "play 3"]
    for text in ("failed in b at turn 4", "line 2, in <lambda>", "KeyError: 1", '"hand": ["3"]'):
        assert text in result.stderr


@pytest.mark.parametrize(("own_limit", "told"), [("", 25), ("20", 20)])
def test_a_bot_is_told_the_time_on_the_servers_clock(
    server, tmp_path, monkeypatch, own_limit, told
):
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", own_limit)
    write_files(tmp_path, {"bot.py": "def choose(view, legal, rng, clock):\n    return str(clock)"})
    script = [poll(turns=[]), taken("a"), END]
    script[0][1]["turns"] = [match("a", seconds_left=25)]
    result = run(server, script, str(tmp_path / "bot.py"), "--matches=1")
    assert f"'move': {told}" in result.stderr


def test_sigterm_ends_it_cleanly(server):
    server.script += [poll(), HANG]
    command = [sys.executable, "-m", "config", "connect", "greedy"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        server.hanging.wait(30)
        process.terminate()
        _, stderr = process.communicate(timeout=30)
    assert process.returncode == 0
    assert stderr.endswith("Stopped.\n")


def test_a_server_that_sends_no_events_with_its_turns_is_asked_for_them(server, tmp_path):
    write_files(
        tmp_path, {"bot.py": "choose = lambda view, legal, rng, history: history[-1]['move']"}
    )
    events = [{"turn": turn, "move": "draw" if turn == 3 else "quit"} for turn in range(5)]
    unknown = 400, {"code": "invalid", "detail": "events: Unknown field."}, {}
    script = [unknown, poll("a"), (200, {"events": events}, {}), taken("a"), END]
    run(server, script, str(tmp_path / "bot.py"), "--matches=1")
    assert server.requests[:4] == [
        ("/api/v1/turns/", {"wait": "0", "events": "true"}),
        ("/api/v1/turns/", {"wait": "0"}),
        ("/api/v1/matches/a/events/", {"after": "0"}),
        moves("a", "draw"),
    ]


def test_a_program_that_cannot_start_never_takes_a_turn(server, tmp_path):
    write_files(tmp_path, {"old.sh": "#!/bin/sh\nexec ./not-built\n"})
    result = run(server, [], str(tmp_path / "old.sh"), exit_code=1)
    assert ("old.sh could not start" in result.stderr, server.requests) == (True, [])
