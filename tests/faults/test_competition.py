"""Everything is killed in a competition's ladder, over its deadline, and as its final starts.

A final with a time limit runs at a small size. FINAL_BOTS and FINAL_MINUTES set another.
"""

import os
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.competitions.classes import PLAYS, QUITS, Class
from tests.faults.deployments import Embedded, Production
from tests.faults.processes import kill_family
from tests.faults.services import Postgres, Redis
from tests.support.api import eventually, ok
from tests.tournaments.cups import verified

SLOW_TO_LOAD = "import time; time.sleep(5)\n"
BOTS, MINUTES = int(os.environ.get("FINAL_BOTS", 5)), float(os.environ.get("FINAL_MINUTES", 0.5))
USES_ITS_BANK = """import os, time

def choose(view, legal_moves, rng, clock):
    end = time.process_time() + (clock["match"] or 0) / 10
    {}
    return legal_moves[0]
"""
THINKS = USES_ITS_BANK.format("while time.process_time() < end: pass")
SLEEPS = USES_ITS_BANK.format("time.sleep((clock['match'] or 0) / 10)")
CRASHES = USES_ITS_BANK.format("if clock['match'] and rng.random() < 0.2: os._exit(1)")


@pytest.fixture(params=["embedded", "production"])
def server(request, sandbox, tmp_path):
    if request.param == "embedded":
        with Embedded(tmp_path) as server:
            server.kill_all = lambda: kill_family(server.process)
            yield server.start()
        return
    with (
        Postgres() as postgres,
        Redis(tmp_path) as redis,
        Production(tmp_path, postgres, redis) as server,
    ):
        server.run("manage", "migrate", check=True)
        server.kill_all = server.stop
        yield server.start()


def all_matches(api, **query):
    page = ok(api.get("matches/", limit=500, **query))
    yield from page["results"]
    while page["next"]:
        cursor = parse_qs(urlsplit(page["next"]).query)["cursor"][0]
        page = ok(api.get("matches/", limit=500, cursor=cursor, **query))
        yield from page["results"]


def test_nothing_is_lost_or_counted_twice_and_one_final_starts(server):
    course = Class(server.account("organiser", "--organiser"), final_rotations=50)
    students = {
        name: course.join(server.account(name), name, code)
        for name, code in {"ada": QUITS, "bob": PLAYS, "cy": PLAYS + "# mine"}.items()
    }
    for _ in range(3):
        before = course.now()["ladder_matches"]
        eventually(lambda before=before: course.now()["ladder_matches"] > before)
        server.kill_all()
        server.start()
        assert course.now()["ladder_matches"] > before

    ok(students["ada"].upload("ada", SLOW_TO_LOAD + PLAYS), 201)
    deadline = datetime.now(UTC) + timedelta(seconds=4)
    ok(course.organiser.patch(course.path(), closes_at=deadline.isoformat()))
    server.kill_all()
    time.sleep(4)
    server.start()
    ok(students["bob"].upload("bob", QUITS), 201)
    for reached in (lambda now: now["status"] != "open", lambda now: now["final"]):
        eventually(lambda reached=reached: reached(course.now()))
        server.kill_all()
        server.start()
    eventually(lambda: course.now()["status"] == "finished")

    (final,) = ok(server.api.get("tournaments/"))["results"]
    assert final["versions"] == {"ada": 2, "bob": 1, "cy": 1}
    assert len(verified(server.api, final)) == 1 + 300
    assert [each["action"] for each in course.log()].count("close") == 1
    matches, lines = list(all_matches(server.api, competition=course.id)), course.lines()
    assert len(matches) == len({match["seed_hash"] for match in matches})
    assert len(matches) == course.now()["ladder_matches"]
    played = Counter(name for match in matches for name in set(match["players"]))
    for name in ("bob", "cy", "greedy"):
        assert lines[name]["matches"] == played[name]
    server.run("manage", "rebuild_ratings", check=True)
    assert course.lines() == lines


@pytest.mark.parametrize("server", ["embedded"], indirect=True)
@pytest.mark.parametrize("is_killed", [False, True], ids=["undisturbed", "killed"])
def test_a_final_of_slow_bots_ends_at_its_limit(server, is_killed):
    fields = {"options": {}, "final_rotations": None, "final_minutes": MINUTES}
    course = Class(server.account("organiser", "--organiser"), **fields)
    for number, code in enumerate([SLEEPS, CRASHES, *[THINKS] * (BOTS - 2)]):
        account = {"username": f"bot-{number}", "password": "long enough", "join_code": course.code}
        student = server.api.using(ok(server.api.post("accounts/", **account), 201)["key"])
        student.new_player(f"bot-{number}", uploads=True)
        ok(student.upload(f"bot-{number}", code, competition=course.id), 201)
        eventually(lambda student=student: course.review(student)["version"])
    # The bank comes only now, so that the bot that crashes has passed its check.
    ok(course.organiser.patch(course.path(), match_seconds=1))
    course.close()

    down = 0
    if is_killed:
        time.sleep(30 * MINUTES)
        killed_at = time.monotonic()
        server.kill_all()
        time.sleep(10)
        server.start()
        down = time.monotonic() - killed_at
    for _ in range(10 + int(4 * MINUTES)):
        ok(course.organiser.get(course.path(), wait=30))

    final = course.final()
    assert (final["status"], course.log()[-1]["action"]) == ("finished", "finish")
    header, *records = verified(server.api, final)
    rows = {row["player"]: row for row in header["standings"]}
    assert {row["matches"] for row in rows.values()} == {2 * len(records) // BOTS} != {0}
    assert rows["bot-1"]["forced_moves"] > 0
    began, ended = (datetime.fromisoformat(final[name]) for name in ("started_at", "ended_at"))
    seconds = (ended - began).total_seconds() - down
    assert seconds >= 60 * MINUTES - 8, "The time for which the server was down was counted."
    forced = {name: row["forced_moves"] for name, row in rows.items() if row["forced_moves"]}
    print(f"{seconds:.0f} s up, {down:.0f} s down, {rows['bot-0']['matches']} each, {forced}")  # noqa: T201
