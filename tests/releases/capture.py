"""Keeps what this version stores, for every later one to open. Never change a kept folder.

Run `python -m tests.releases.capture NAME`, then again under `.ci/with-services`.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from games.rules import GAMES
from tests.competitions.classes import QUITS, Class
from tests.support.api import eventually, ok
from tests.support.bots import FIRST
from tests.support.server import POSTGRES_URL, Server


def fill(server, folder):
    owner = server.account("owner", "--organiser")
    owner.new_player("north", display_name="Blåbær")
    owner.new_player("south")
    paths = ["players/", "games/lama/leaderboard/"]
    for game in GAMES:
        match = owner.new_match("north", "careful", "random", game=game)
        ok(owner.post(f"matches/{match['id']}/resign/"))
        eventually(lambda match=match: owner.match(match)["status"] == "finished")
        (folder / f"{game}.json").write_text(json.dumps(owner.record(match)) + "\n")
        under_way = owner.new_match("north", "south", game=game)
        ok(owner.move(under_way))
        paths += [f"matches/{match['id']}/record/", f"matches/{under_way['id']}/"]

    owner.new_player("uploaded", uploads=True)
    for source in (FIRST, "choose = None"):
        number = ok(owner.upload("uploaded", source, game="lama"), 201)["number"]
        paths.append(version := f"players/uploaded/versions/{number}/")
        eventually(lambda version=version: ok(owner.get(version))["status"] != "checking")

    short = {"options": {"round_limit": 1}}
    done = owner.new_tournament(
        "careful", "random", "uploaded", format="swiss", rated=True, **short
    )
    eventually(lambda: owner.tournament(done)["status"] == "finished")
    (folder / "export.jsonl").write_text(owner.get(f"tournaments/{done['id']}/export.jsonl").text)
    paused = owner.new_tournament("north", "careful", "uploaded", format="knockout", **short)
    eventually(lambda: owner.matches(tournament=paused["id"]))
    ok(owner.post(f"tournaments/{paused['id']}/pause/"))
    paths += [f"tournaments/{done['id']}/", f"tournaments/{done['id']}/standings/"]
    paths += fill_seeks(server, owner)
    paths += fill_competition(server, owner, folder)
    answers = {path: ok(owner.get(path)) for path in paths}
    return {"key": owner.key, "paused": paused["id"], "answers": answers}


def fill_seeks(server, owner):
    """With a rated match, a standing seek, a challenge and an unlisted table."""
    hobbyist = server.account("hobbyist")
    hobbyist.new_player("champion", bot="careful", accepts_challenges=True)
    ok(hobbyist.post("seeks/", game="idiot", seats=2, player="champion"), 201)
    seeker = owner.new_player("seeker")
    seek = ok(seeker.post("seeks/", game="idiot", seats=2), 201)
    (match,) = eventually(lambda: ok(seeker.get("turns/"))["turns"])
    assert seeker.delete(f"seeks/{seek['id']}/").status_code == 204
    ok(seeker.post(f"matches/{match['id']}/resign/"))
    eventually(lambda: ok(owner.get("players/seeker/ratings/", seeks=True))["results"])
    ok(owner.post("seeks/", game="lama", seats=3, player="uploaded"), 201)
    challenge = owner.new_match("champion", "uploaded", options={"round_limit": 1})
    eventually(lambda: owner.match(challenge)["status"] == "finished")
    kept = (match, challenge, owner.new_match("north", None, listed=False))
    return ["seeks/", "games/idiot/leaderboard/", *(f"matches/{each['id']}/" for each in kept)]


def fill_competition(server, owner, folder):
    """With a team, an assistant, a baseline, a late entry and an erased member."""
    course = Class(owner, team_size=2, baselines=["random"], baseline_matches=4)
    ok(owner.post(course.path("members/"), join_code=course.code, real_name="Åsa"), 201)
    ok(owner.post(course.path("entries/"), player="uploaded"), 201)
    teammate = course.team_up(server.account("teammate"), owner, student_id="007")
    late = course.join(server.account("late"), "late")
    ok(owner.post(course.path("staff/"), username="late"), 201)
    ladder_records = partial(owner.get, course.path("records.jsonl"))
    eventually(lambda: course.lines()["uploaded"]["matches"])
    course.extend("late")
    course.close()
    ok(late.upload("late", QUITS), 201)
    course.extend("late", None)
    eventually(lambda: course.results()["late"]["final_status"] == "finished")
    eventually(lambda: course.results()["late"]["plays_like"])
    eventually(lambda: course.now()["ladder_matches"] == ladder_records().text.count("\n"))
    assert teammate.delete("accounts/teammate/").status_code == 204
    for each in course.evaluations():
        export = owner.get(f"tournaments/{each['id']}/export.jsonl").text
        (folder / f"{each['format']}.jsonl").write_text(export)
    kept = ("", "members/", "staff/", "leaderboard/", "me/", "log/", "similarity/")
    return list(map(course.path, kept))


def dump(server):
    if POSTGRES_URL:
        command = ["pg_dump", "--inserts", "--no-owner", server.env["DATABASE_URL"]]
        lines = subprocess.check_output(command, text=True).splitlines()
        return [line for line in lines if line and not line.startswith(("\\", "--"))]
    with closing(sqlite3.connect(server.folder / "home/kortbord.sqlite3")) as database:
        return list(database.iterdump())


if __name__ == "__main__":
    folder = Path(__file__).parent / sys.argv[1] / ("postgresql" if POSTGRES_URL else "sqlite")
    folder.mkdir(parents=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch), KORTBORD_UPLOADS="true") as server,
    ):
        facts = fill(server.start(), folder)
        server.stop()
        (folder / "facts.json").write_text(json.dumps(facts) + "\n")
        (folder / "database.sql").write_text("\n".join(dump(server)) + "\n")
