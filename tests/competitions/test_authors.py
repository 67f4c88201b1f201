"""What a member takes home: the starter kit, the ladder's records and the bot's time."""

import io
import json
import subprocess
import sys
import zipfile

import pytest

from games.models import Match
from tests.competitions.classes import PLAYS, QUITS
from tests.dashboard.browsing import signed_in
from tests.pages.reading import read
from tests.support.api import ok, refused, whole
from tests.support.work import work
from tests.tournaments.cups import run_verify
from tournaments.services import exports


@pytest.mark.slow
def test_the_kit_plays_by_the_competitions_rules_and_can_be_handed_in(course, student, tmp_path):
    course.edit(name='AI """101""" \\ \N{SNOWMAN}', seats=3, match_seconds=7)
    ada = student("ada")
    kit = whole(ada.get(course.path("kit.zip")))
    zipfile.ZipFile(io.BytesIO(kit)).extractall(tmp_path)
    command = [sys.executable, "-S", "play.py", "--matches", "3"]

    printed = subprocess.check_output(command, cwd=tmp_path / "lama-kit", text=True)

    assert ("3 seats" in printed, "The time bank is 7 s." in printed) == (True, True)
    ok(ada.upload("ada", kit, "kit.zip"), 201)
    work()
    assert course.review(ada)["version"] == 1


def test_the_ladders_records_come_in_one_request(course, student, anyone, monkeypatch):
    ada = student("ada", PLAYS)
    student("bob", QUITS)
    work()
    monkeypatch.setattr(exports, "MATCHES_AT_ONCE", 7)
    Match.objects.filter(versions__0=1).update(created_at="2030-01-01T00:00Z")

    for query, matches in [({}, Match.objects), ({"player": "ada"}, Match.objects.seating("ada"))]:
        content = whole(anyone.get(course.path("records.jsonl"), **query))
        ids = [json.loads(line)["id"] for line in content.splitlines()]
        assert sorted(ids) == sorted(map(str, matches.values_list("pk", flat=True)))
    assert run_verify(content).exit_code == 0
    refused(anyone.get(course.path("records.jsonl"), player="nobody"), 404, "not_found")

    seconds = course.review(ada)["versions"][0]["seconds_a_match"]
    page = read(signed_in("ada"), f"/competitions/{course.id}/").text
    assert f"version 1 takes {seconds:.3f} s a match on average" in page
    assert "The limit is 1 s a move." in page
