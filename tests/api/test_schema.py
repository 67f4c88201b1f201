import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator

from games.rules import GAMES
from players.common.refusals import Refusal
from tests.support.api import ok
from tests.support.server import ROOT


@pytest.fixture(scope="module")
def schema():
    return Client().get("/api/schema/", {"format": "json"}).json()


def test_the_schema_is_valid_and_made_without_a_warning():
    call_command("spectacular", validate=True, fail_on_warn=True, stdout=StringIO())
    assert not GENERATOR_STATS


def test_the_schema_is_generated_once_in_each_format(client, monkeypatch):
    calls, generate = [], SchemaGenerator.get_schema
    monkeypatch.setattr(
        SchemaGenerator, "get_schema", lambda self, **how: calls.append(1) or generate(self, **how)
    )
    queries = ["", "?format=json", "?version=2", "?format=json&other"]

    answers = [client.get(f"/api/schema/{query}").text for query in queries]

    assert len(calls) == 2
    assert [each[0] for each in answers] == ["o", "{", "o", "{"]


def test_every_error_code_is_in_the_schema_and_in_the_manual(schema):
    manual = (ROOT / "docs/reference/api.md").read_text()
    for refusal in Refusal.__subclasses__():
        assert f"`{refusal.code}`" in str(schema)
        assert f"`{refusal.code}`" in manual


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_match_fits_its_own_games_types(schema, owner, anyone, game):
    def check(value, part):
        reference = {"$ref": f"#/components/schemas/{game.title()}{part}"}
        Draft202012Validator(schema | reference).validate(value)
        assert (
            value.keys()
            <= schema["components"]["schemas"][game.title() + part]["properties"].keys()
        )

    match = owner.play_own_turns(owner.new_match("north", "south", game=game, seed="typed"))
    check(match["options"], "Options")
    check(match["view"], "View")
    check(anyone.match(match)["view"], "View")
    for event in ok(anyone.get(f"matches/{match['id']}/events/"))["events"]:
        check(event, "Event")


@pytest.mark.services
def test_the_docs_page_loads_only_this_servers_files(client):
    sources = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/docs/").text)
    assert len(sources) > 2
    for source in sources:
        assert source.startswith("/")
        response = client.get(source)
        assert (response.status_code, bool(response.getvalue())) == (200, True)


@pytest.mark.parametrize("players", [("north", None), ("north", "south")])
def test_a_match_has_exactly_the_fields_and_types_of_its_schema(schema, owner, players):
    match = owner.new_match(*players, move_seconds=60)
    assert match.keys() == schema["components"]["schemas"]["Match"]["properties"].keys() - {
        "events",
        "text",
    }
    Draft202012Validator(schema | {"$ref": "#/components/schemas/Match"}).validate(match)
    assert match["created_at"].endswith("Z")
