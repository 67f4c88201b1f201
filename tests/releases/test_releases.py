"""What any release has stored still opens whole, and play goes on from where it stood."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner

import kortbord
from tests.support.api import eventually, ok
from tests.support.server import POSTGRES_URL, Server
from tournaments.cli.verify import verify

HERE = Path(__file__).parent
DATABASES = sorted(HERE.glob("*/postgresql" if POSTGRES_URL else "*/sqlite"))
TRAINED = sorted(HERE.glob("*/trained"))
FILES = [file for file in sorted(HERE.glob("*/*/*.json*")) if file.name != "facts.json"]


def as_far_as(old, new):
    """`new` without the fields that have been added since `old`, or that follow the clock."""
    if isinstance(old, dict):
        return {
            k: v if k in ("expires_at", "online") else as_far_as(v, new[k]) for k, v in old.items()
        }
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def restore(server, script):
    if POSTGRES_URL:
        with psycopg.connect(server.env["DATABASE_URL"]) as database:
            database.execute(script)
    else:
        (server.folder / "home").mkdir()
        with closing(sqlite3.connect(server.folder / "home/kortbord.sqlite3")) as database:
            database.executescript(script)


def test_there_is_something_to_open():
    assert DATABASES
    assert TRAINED
    assert {file.stem for file in FILES} >= {"lama", "idiot", "export"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: str(file.relative_to(HERE)))
def test_a_record_or_an_export_verifies(file):
    result = CliRunner().invoke(verify, [str(file)])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("folder", TRAINED, ids=lambda folder: folder.parent.name)
def test_a_trained_bot_plays_as_it_did(folder):
    before = [json.loads(line) for line in (folder / "arena.jsonl").read_text().splitlines()]
    now = kortbord.arena("lama", [str(folder), "careful"], len(before), "kept").records
    assert [record["moves"] for record in now] == [record["moves"] for record in before]


@pytest.mark.slow
@pytest.mark.parametrize("folder", DATABASES, ids=lambda folder: folder.parent.name)
def test_a_database_opens(folder, tmp_path, request):
    facts = json.loads((folder / "facts.json").read_text())
    if any("/versions/" in path for path in facts["answers"]):
        request.getfixturevalue("sandbox")
    with Server(tmp_path, migrated=False) as server:
        restore(server, (folder / "database.sql").read_text())
        owner = server.start().api.using(facts["key"])

        for path, old in facts["answers"].items():
            new = ok(owner.get(path))
            if path == "players/":  # A later release may bring more house bots.
                names = [player["name"] for player in old["results"]]
                new["results"] = [p for p in new["results"] if p["owner"] or p["name"] in names]
            assert as_far_as(old, new) == old
            if old.get("status") == "running":
                assert owner.play_own_turns(old)["status"] == "finished"

        cup = ok(owner.post(f"tournaments/{facts['paused']}/resume/"))

        def play_on():
            for match in ok(owner.get("turns/"))["turns"]:
                owner.play_own_turns(match)
            return owner.tournament(cup)["status"] == "finished"

        eventually(play_on)
        (tmp_path / "export").write_text(owner.get(f"tournaments/{cup['id']}/export.jsonl").text)
        assert server.run("verify", "export").returncode == 0
