"""Everything is killed in a competition's ladder, over its deadline, and as its final starts."""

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
