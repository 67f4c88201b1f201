import json
import os
import select
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from games.bots.bot import MoveRequest, SeatContext, ask
from games.cli.arena import FAULTS_SHOWN, arena
from games.engine.replay import History
from games.engine.scoring import score
from games.engine.sequential import SequentialTest
from games.rules import GAMES
from tests.support.bots import FIRST, TURN, LoneBot, write_files
from tests.support.diaries import DIARISTS, check_no_process_saw_two_sides
from tests.support.server import KORTBORD
from tournaments.cli.verify import verify

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "bot.py")

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "30")


def run(line, *more):
    return CliRunner().invoke(arena, [*line.split(), *more], catch_exceptions=False)


def play(line, *more):
    result = run(f"{line} --json --records records.jsonl", *more)
    assert result.exit_code == 0, result.stderr
    records = [json.loads(line) for line in Path("records.jsonl").read_text().splitlines()]
    summary = json.loads(result.stdout)
    del summary["timing"]  # which differs between runs
    return summary, records


@pytest.mark.parametrize("game", GAMES)
def test_the_seed_alone_decides_the_matches(game):
    line = f"{game} random greedy --matches 6"
    alone = play(f"{line} --seed a --jobs 1", EXAMPLE)
    assert alone[0]["faults"] == {}
    assert play(f"{line} --seed a --jobs 2", EXAMPLE) == alone
    assert play(f"{line} --seed b --jobs 1", EXAMPLE)[0]["moves"] != alone[0]["moves"]


def test_a_new_seed_is_reported_so_that_the_run_can_be_repeated():
    first, second = (play("lama random greedy --matches 2") for _ in range(2))
    assert first[0]["seed"] != second[0]["seed"]
    assert play(f"lama random greedy --matches 2 --seed {first[0]['seed']}") == first


def test_the_records_replay_and_add_up_to_the_standings():
    summary, records = play("lama random greedy --matches 20 --seed a --option edition=party")
    for record in records:
        assert record["options"]["edition"] == "party"
        fields = {name: record[name] for name in ("options", "seed", "moves")}
        assert History(game=GAMES["lama"], seats=2, **fields).replay().result() == record["result"]
    total = sum(score(r["result"]["places"], r["players"].index("greedy")) for r in records)
    best = summary["standings"][0]
    assert (best["player"], best["matches"], best["score"]) == ("greedy", 20, float(total / 20))
    assert 0.5 < best["low"] < best["high"]
    assert summary["moves"] == sum(len(record["moves"]) for record in records)


def test_each_bot_has_each_seat_equally_often_even_when_named_twice():
    summary, records = play("lama greedy random greedy --matches 4 --seed a")
    names = ["greedy", "greedy#2", "random"]
    assert sorted(row["player"] for row in summary["standings"]) == names
    seats = Counter(place for record in records for place in enumerate(record["players"]))
    assert seats == {(seat, name): 2 for seat in range(3) for name in names}


@pytest.mark.parametrize(("deals", "seeds"), [("fresh", 4), ("duplicate", 2)])
def test_deals(deals, seeds):
    _, records = play(f"lama greedy random --matches 4 --seed a --deals {deals}")
    assert len({record["seed"] for record in records}) == seeds


def test_the_table_shows_names_as_they_are_and_prints_go_to_stderr():
    Path("[red]x.py").write_text("print('hi\\x1b[2J')\nchoose = lambda v, moves, r: moves[0]\n")
    line = "-m config arena lama [red]x.py greedy --matches 3 --seed [b] --show-prints"
    result = subprocess.run([sys.executable, *line.split()], capture_output=True, text=True)
    assert "LAMA, 4 matches, seed [b]" in result.stdout
    assert "[red]x.py" in result.stdout
    assert "hi\\x1b[2J\n" in result.stderr
    assert "Played 4 matches" in result.stderr


def test_the_first_faults_are_shown_with_their_positions_and_all_are_counted():
    Path("bad.py").write_text("def choose(view, moves, rng):\n    raise KeyError(view['hand'])\n")
    result = run("lama bad.py greedy --matches 4 --seed a --json")
    summary = json.loads(result.stdout)
    assert summary["faults"] == {"bad.py": 12}
    assert [row["score"] for row in summary["standings"]] == [1, 0]
    assert "bad.py failed 12 times" in result.stderr
    lines = [line.strip().partition(": ") for line in result.stderr.splitlines()]
    seen = [text for label, _, text in lines if label == "KeyError"]
    shown = [str(json.loads(text)["hand"]) for label, _, text in lines if label == "view"]
    assert len(seen) == FAULTS_SHOWN
    assert shown == seen


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("poker greedy greedy", "Unknown game 'poker'"),
        ("lama greedy", "takes 2 to 6 seats, not 1"),
        ("lama greedy nobody", "'nobody' is neither"),
        ("lama greedy greedy --option colour=red", "colour: Unknown name"),
        ("idiot greedy greedy --option swap", "name=value"),
        ("idiot greedy greedy --option swap=7", "true or false"),
        ("lama greedy greedy --seed \udcff", "printable"),
        ("lama greedy greedy --records no/where.jsonl", "cannot be saved"),
    ],
)
def test_bad_input_gets_one_line(line, expected):
    result = run(line)
    assert (result.exit_code, result.stdout) == (1, "")
    (message,) = result.stderr.splitlines()
    assert expected in message


def test_a_bot_that_cannot_load_leaves_earlier_records_alone():
    Path("records.jsonl").write_text("earlier")
    Path("bad.py").write_text("def choose(:\n")
    result = run("lama bad.py greedy --records records.jsonl")
    assert result.exit_code == 1
    assert "SyntaxError" in result.stderr
    assert Path("records.jsonl").read_text() == "earlier"


def test_a_killed_worker_ends_the_run():
    # Only a child of this test: an orphaned bot's parent may be the user's whole desktop session.
    Path("bad.py").write_text(
        "import os\n"
        "parent = os.getppid()\n"
        f"if 'PPid:\\t{os.getpid()}\\n' in open(f'/proc/{{parent}}/status').readlines():\n"
        "    os.kill(parent, 9)\n"
    )
    result = run("lama bad.py greedy --jobs 2")
    assert result.exit_code == 1
    assert "worker process was killed" in result.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_arena_stops_its_workers(stop):
    line = "-m config arena lama greedy random --matches 200000 --jobs 2 --records /dev/stdout"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
    ) as process:
        assert select.select([process.stdout], [], [], 30)[0]
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, stderr = process.communicate(timeout=30)  # The workers hold these pipes too.
    assert process.returncode != 0
    assert b"Traceback" not in stderr


def test_it_loads_no_django():
    line = "-X importtime -m config arena lama greedy random --matches 2"
    result = subprocess.run([sys.executable, *line.split()], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    packages = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "games" in packages
    assert not packages & {"django", "rest_framework", "celery"}


@pytest.mark.parametrize("jobs", [1, 3])
def test_no_process_plays_both_sides_of_a_deal(tmp_path, jobs):
    write_files(tmp_path, DIARISTS)
    play(
        f"lama diarist.py greedy --matches 6 --deals duplicate --jobs {jobs} --option round_limit=2"
    )
    check_no_process_saw_two_sides(tmp_path)


def test_a_program_that_cannot_start_gets_no_score(tmp_path):
    write_files(tmp_path, {"old.sh": "#!/bin/sh\nexec ./not-built\n"})
    result = run("lama greedy old.sh")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "old.sh could not start" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_prints_and_saves_what_has_been_played(stop):
    line = "arena lama random greedy careful --matches 90000000 --json --records records.jsonl"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([KORTBORD, *line.split()], start_new_session=True, **pipes) as process:
        assert process.stderr.readline().endswith(" of 90000000 matches\n")
        os.killpg(process.pid, stop)
        out, said = process.communicate(timeout=60)
    played = json.loads(out)["matches"]
    assert (process.returncode, played % 3) == (1, 0)
    assert said.endswith(f"Stopped after {played} of 90000000 matches.\n")
    assert f"OK: {played} records" in CliRunner().invoke(verify, ["records.jsonl"]).output


def test_the_time_used_is_shown_beside_the_limits():
    slow_once = "import time\ndelays = [0.05]\ndef choose(view, legal_moves, rng):\n"
    slow_once += "    time.sleep(delays.pop() if delays else 0)\n    return legal_moves[0]\n"
    Path("slow.py").write_text(slow_once)
    line = "lama slow.py greedy --matches 2 --jobs 1 --match-seconds 90"

    timing = json.loads(run(f"{line} --json").stdout)["timing"]
    assert timing.keys() == {"slow.py", "greedy"}
    slow = timing["slow.py"]
    assert 0 < slow["mean_ms"] < slow["slowest_ms"] < 1000 * slow["match_seconds"]
    assert slow["slowest_ms"] >= 50
    assert "limit for a bot file 30 s 90 s" in " ".join(run(line).stdout.split())


@pytest.mark.parametrize(
    ("bots", "verdict"), [("careful random", "better"), ("random careful", "worse")]
)
def test_until_decided_stops_at_the_gauntlets_verdict(bots, verdict):
    line = f"lama {bots} --until-decided --seed a"
    summary, records = play(f"{line} --jobs 2")

    test, first = SequentialTest(), bots.split()[0]
    scores = [score(r["result"]["places"], r["players"].index(first)) for r in records]
    for number in range(0, len(scores), 2):
        test.add(float(sum(scores[number : number + 2]) / 2))
    assert (summary["verdict"], summary["matches"]) == (verdict, len(records))
    assert (test.verdict, 2 * test.rotations) == (verdict, len(records))
    assert f"{first} is {verdict} than" in run(f"{line} --jobs 1").stdout


def test_until_decided_gives_up_between_equal_bots():
    summary, _records = play("lama greedy greedy --until-decided --deals duplicate --matches 30")
    assert (summary["verdict"], summary["matches"]) == ("undecided", 30)


def test_until_decided_takes_two_bots():
    assert "compares two bots, not 3" in run("lama greedy greedy random --until-decided").stderr


def test_moves_that_are_requested_together_have_their_own_times():
    stops_its_clock = "sys.modules['__runner__'].time.perf_counter_ns = lambda: 0"
    Path("bot.py").write_text(f"import sys\n{stops_its_clock}\n{FIRST}")
    with LoneBot(Path("bot.py")) as bot:
        bot.start()
        requests = [MoveRequest(*TURN, SeatContext()) for _ in range(3)]
        with bot.sent_ahead(requests):
            for request in requests:
                ask(bot, *request)
    assert requests[0].context.seconds > 0
    assert requests[0].context.move_times == [0]
