"""Schemathesis against a real server: no 500, and no answer that the schema does not describe."""

import subprocess

import pytest

from tests.competitions.classes import Class
from tests.support.api import ok
from tests.support.bots import FIRST
from tests.support.server import KORTBORD, Server

OPTIONS = [
    "--checks=not_a_server_error,status_code_conformance",
    "--checks=content_type_conformance,response_schema_conformance",
    "--phases=examples,coverage,fuzzing",
    "--max-examples=20",
    "--seed=1",
    "--generation-database=none",
    "--suppress-health-check=all",
    "--no-shrink",
    "--no-color",
]


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, KORTBORD_UPLOADS="true") as server:
        yield server.start()


def test_no_request_breaks_the_server_or_its_schema(server, tmp_path):
    fuzzer = server.account("fuzzer", "--organiser")
    fuzzer.new_player("fuzzed")
    fuzzer.new_player("uploaded", uploads=True)
    ok(fuzzer.upload("uploaded", FIRST), 201)
    match = fuzzer.new_match("fuzzed", "fuzzed", game="idiot")
    cup = fuzzer.new_tournament("greedy", "random", start=False)
    course = Class(fuzzer)
    ok(fuzzer.post(course.path("members/"), join_code=course.code), 201)
    # Real ids, so that requests get past the 404. The key's is not one, or it would be revoked.
    (tmp_path / "schemathesis.toml").write_text(f"""
        [parameters]
        "path.name" = "fuzzed"
        "path.game" = "lama"
        "query.wait" = 0
        [[operations]]
        include-path-regex = "/matches/.id./"
        parameters = {{ "path.id" = "{match["id"]}", "query.wait" = 0 }}
        [[operations]]
        include-path-regex = "/tournaments/.id./"
        parameters = {{ "path.id" = "{cup["id"]}" }}
        [[operations]]
        include-path-regex = "/competitions/.id./($|[^c])"  # not to close or cancel it
        parameters = {{ "path.id" = "{course.id}", "query.wait" = 0 }}
        [[operations]]
        include-path-regex = "/versions/"
        parameters = {{ "path.name" = "uploaded", "path.number" = 1 }}
        [[operations]]
        include-path-regex = "/keys/.id./"
        parameters = {{ "path.id" = 999999 }}
    """)
    schema, authorization = f"{server.url}/api/schema/", f"Authorization: Bearer {fuzzer.key}"
    run = subprocess.run(
        [KORTBORD.with_name("schemathesis"), "run", schema, "--header", authorization, *OPTIONS],
        cwd=tmp_path,
        env=server.env | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stdout
    ok(fuzzer.get("keys/"))  # it was signed in to the end
