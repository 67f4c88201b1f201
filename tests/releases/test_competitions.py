"""Competitions that a release stored while they were under way carry on to their end.

`python -m tests.releases.test_competitions FOLDER`, run by that release, writes such a set.
"""

import json
import sys
import tempfile
from pathlib import Path

import pytest

from tests.competitions.classes import PLAYS, QUITS, Class
from tests.releases.capture import dump
from tests.releases.test_releases import restore
from tests.support.api import eventually, ok
from tests.support.server import POSTGRES_URL, Server
from tests.tournaments.cups import verified

DATABASE = "postgresql" if POSTGRES_URL else "sqlite"
STORED = sorted(Path(__file__).parent.glob(f"*/under-way/{DATABASE}.sql"))
SLOW = "import time\n" + PLAYS.replace("    return", "    time.sleep(0.03)\n    return")


def fill(server):
    """One competition is in its final. The other is open, and a check is under way."""
    organiser, ada = server.account("organiser", "--organiser"), server.account("ada")
    closed, still_open = Class(organiser, final_rotations=20), Class(organiser, name="AI 202")
    closed.join(ada, "ada", SLOW)
    closed.join(server.account("bob"), "bob", QUITS)
    closed.close()
    eventually(lambda: closed.now()["final"] and closed.final()["progress"]["finished"])
    ok(organiser.post(f"tournaments/{closed.now()['final']}/pause/"))
    still_open.join(ada, "ada-2", QUITS)
    eventually(lambda: still_open.lines().get("ada-2", {}).get("matches"))
    ok(ada.upload("ada-2", "import time; time.sleep(3)\n" + PLAYS), 201)
    ok(organiser.post(f"tournaments/{closed.now()['final']}/resume/"))
    assert closed.now()["status"] == "final"
    return {"key": organiser.key, "final": closed.id, "open": still_open.id}


@pytest.mark.slow
@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("file", STORED, ids=lambda file: file.parts[-3])
def test_they_carry_on(file, tmp_path):
    facts = json.loads(file.with_suffix(".facts").read_text())
    with Server(tmp_path, migrated=False, KORTBORD_UPLOADS="true") as server:
        restore(server, file.read_text())
        organiser = server.start().api.using(facts["key"])

        def now(name, rest=""):
            return ok(organiser.get(f"competitions/{facts[name]}/{rest}"))

        def rated():
            rows = now("open", "leaderboard/")["results"]
            return [(row["player"], row["version"]) for row in rows if row["matches"]]

        assert (now("open")["name"], now("open")["match_seconds"]) == ("AI 202", None)
        eventually(lambda: ("ada-2", 2) in rated())
        ok(organiser.post(f"competitions/{facts['open']}/close/"))
        for name, versions, matches in [
            ("final", {"ada": 1, "bob": 1}, 40),
            ("open", {"ada-2": 2}, 4),
        ]:
            eventually(lambda name=name: now(name)["status"] == "finished")
            final = organiser.tournament({"id": now(name)["final"]})
            assert (final["versions"], len(verified(organiser, final))) == (versions, 1 + matches)


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch), KORTBORD_UPLOADS="true", KORTBORD_LEASE_SECONDS="3") as server,
    ):
        facts = fill(server.start())
        server.process.kill()
        (folder / f"{DATABASE}.sql").write_text("\n".join(dump(server)) + "\n")
        (folder / f"{DATABASE}.facts").write_text(json.dumps(facts) + "\n")
