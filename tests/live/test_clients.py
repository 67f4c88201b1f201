"""The clients that ship, and a clumsy one, against a real server."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from tests.support.api import eventually, hasty, ok
from tests.support.bots import needs, write_files
from tests.support.diaries import DIARISTS, check_no_process_saw_two_sides, read_diary
from tests.support.records import replayed
from tests.support.server import KORTBORD, ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"
SHORT = {"lama": {"round_limit": 2}, "idiot": {"move_limit": 60}}


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([KORTBORD, "connect", EXAMPLES / "bot.py", "--matches", "2"], id="connect"),
        pytest.param([sys.executable, "-IS", EXAMPLES / "client.py", "2"], id="python"),
        pytest.param([sys.executable, "-I", EXAMPLES / "socket_client.py", "2"], id="socket"),
        pytest.param(["node", EXAMPLES / "client.mjs", "2"], id="node", marks=needs("node")),
    ],
)
def test_an_example_plays_both_games(server, new_player, command):
    me = new_player()
    matches = [
        server.organiser.new_match(me.name, "careful", game=game, options=options)
        for game, options in SHORT.items()
    ]
    env = {"PATH": os.environ["PATH"], "KORTBORD_URL": server.url, "KORTBORD_KEY": me.key}
    env["http_proxy"] = "http://127.0.0.1:0"  # leads nowhere, and must not be used
    run = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    for match in matches:
        assert match["id"] in run.stdout + run.stderr
        assert server.api.record(match)["result"]


def test_connect_shows_a_bots_error_and_plays_on(server, new_player, tmp_path):
    (tmp_path / "bad.py").write_text("def choose(view, legal_moves, rng):\n    return 1 / 0\n")
    me = new_player()
    match = server.organiser.new_match(me.name, "careful", options={"round_limit": 1})
    run = server.run(
        "connect", tmp_path / "bad.py", "--url", server.url, "--key", me.key, "--matches", 1
    )
    assert run.returncode == 0
    assert "ZeroDivisionError" in run.stderr
    assert "hand" in run.stderr
    assert server.api.record(match)["forced"] == []


def test_sending_every_move_twice_and_losing_a_fifth_of_the_answers_costs_nothing(
    server, new_player
):
    me, chance = new_player(), random.Random(5)
    matches = [
        server.organiser.new_match(
            me.name, "careful", game=game, options=SHORT[game], move_seconds=60
        )
        for game in ["lama"] * 40 + ["idiot"] * 10
    ]

    def until_heard(send):
        while (answer := ok(send())) and chance.random() < 0.2:
            pass  # as if it never arrived, so the request goes again
        return answer

    ended, cursor = set(), ok(me.get("turns/"))["cursor"]
    while len(ended) < len(matches):
        news = until_heard(lambda since=cursor: me.get("turns/", wait=30, since=since))
        cursor = news["cursor"]
        ended |= {match["id"] for match in news["ended"]}
        moves = [{"match": m["id"], "turn": m["turn"], "move": hasty(m)} for m in news["turns"]]
        for _twice in range(2):
            results = until_heard(lambda moves=moves: me.post("moves/", moves=moves))["results"]
            assert [result["status"] for result in results] == [200] * len(moves)

    assert [server.api.record(match)["forced"] for match in matches] == [[]] * 50


def test_a_silent_player_forfeits_and_its_table_plays_on(server, new_player):
    match = server.organiser.new_match(
        new_player().name, "careful", "random", game="idiot", move_seconds=0.1
    )
    eventually(lambda: server.api.match(match)["status"] == "finished")
    record = server.api.record(match)
    assert (record["forfeits"][0]["seat"], record["result"]["places"][0]) == (0, 3)
    assert replayed(record).result() == record["result"]


def test_one_bot_file_plays_the_same_hosted_and_in_the_arena(server, new_player, tmp_path):
    shutil.copy(EXAMPLES / "bot.py", server.folder / "bots/example.py")
    records = tmp_path / "records.jsonl"
    server.run(
        "arena",
        "idiot",
        EXAMPLES / "bot.py",
        "random",
        "--matches",
        2,
        "--records",
        records,
        check=True,
    )
    offline = json.loads(records.read_text().splitlines()[0])

    hosted = new_player(bot="example")
    match = server.organiser.new_match(hosted.name, "random", game="idiot", seed=offline["seed"])
    eventually(lambda: server.api.match(match)["status"] == "finished")
    assert server.api.record(match)["moves"] == offline["moves"]


def events(server, match):
    return ok(server.api.get(f"matches/{match['id']}/events/"))["events"]


@pytest.mark.parametrize("name", ["diarist.py", pytest.param("diarist.js", marks=needs("node"))])
def test_connect_gives_the_whole_history_when_it_joins_late(server, new_player, tmp_path, name):
    me = new_player()
    matches = [
        server.organiser.new_match(me.name, "careful", game=game, options=options, seed=me.name)
        for game, options in SHORT.items()
    ]
    for _ in range(2):
        ok(me.move(eventually(lambda: (m := me.match(matches[1]))["legal_moves"] and m)))
    began = me.match(matches[1])["turn"]
    bot = write_files(tmp_path, DIARISTS) / name
    run = server.run("connect", bot, "--url", server.url, "--key", me.key, "--matches", 2)
    assert run.returncode == 0, run.stderr
    lama, idiot = (events(server, match) for match in matches)
    expected = [lama[: e["turn"]] for e in lama if e["seat"] == 0]
    expected += [idiot[: e["turn"]] for e in idiot[began:] if e["seat"] == 0]
    told = [entry["history"] for entry in read_diary(tmp_path)]
    assert sorted(told, key=json.dumps) == sorted(expected, key=json.dumps)


def test_connect_plays_each_side_of_a_deal_in_another_process(server, new_player, tmp_path):
    me, bot = new_player(), write_files(tmp_path, DIARISTS) / "diarist.py"
    cup = server.organiser.new_tournament(
        me.name, "greedy", deals="duplicate", options=SHORT["lama"]
    )
    eventually(lambda: server.api.matches(tournament=cup["id"]))
    server.run("connect", bot, "--url", server.url, "--key", me.key, "--matches", 2, check=True)
    check_no_process_saw_two_sides(tmp_path)
