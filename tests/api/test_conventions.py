"""What holds on every route: paths, pages, and refusals that name their cause."""

import base64

import pytest
from django.test import Client

from games.models import Match
from tests.support.api import ok, refused

MATCH = {"game": "lama", "players": ["north", "greedy"]}


def test_the_last_slash_is_optional(owner):
    match = ok(owner.post("matches", **MATCH), 201)
    assert ok(owner.get(f"matches/{match['id']}"))["id"] == match["id"]


def test_following_next_visits_everything_once(owner):
    made = [owner.new_match("north", "south")["id"] for _ in range(5)]
    page = ok(owner.get("matches/", limit=2))
    seen = page["results"]
    while page["next"]:
        page = ok(Client().get(page["next"]))
        seen += page["results"]
    assert [match["id"] for match in seen] == made[::-1]
    assert page["previous"]


@pytest.mark.parametrize("position", ["p=yesterday", "o=-1", "p=%00", "p=0001-01-01T00:00%2B23:00"])
@pytest.mark.django_db(transaction=True)  # a refused query would spoil a test's transaction
def test_a_made_up_cursor_is_no_server_error(anyone, position):
    cursor = base64.b64encode(position.encode()).decode()
    for route in ("matches/", "players/", "tournaments/"):
        assert anyone.get(route, cursor=cursor).status_code in (200, 400)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"game": "lama",', "not valid JSON"),
        ('{"move_seconds": NaN}', "NaN is not a JSON number"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ("null", "must be a JSON object"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut short", "NaN", "not text", "a list", "null", "deep"],
)
def test_malformed_json(owner, body, cause):
    problem = refused(owner.request("POST", "matches/", body=body), 400, "malformed_json")
    assert cause in problem["detail"]


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"game": "poker"}, "game", "lama, idiot"),
        ({"game": ["lama"]}, "game", "lama, idiot"),
        ({"players": "north"}, "players", "Expected a list"),
        ({"players": ["north", 7]}, "players", "1: Must be a string"),
        ({"players": ["north", "nobody"]}, "players", "no player named 'nobody'"),
        ({"players": ["north"]}, "players", "2 to 6 seats, not 1"),
        ({"players": ["north"] * 7}, "players", "2 to 6 seats, not 7"),
        ({"game": "idiot", "players": ["north"] * 6}, "players", "2 to 5 seats, not 6"),
        ({"options": []}, "options", "Expected a dictionary"),
        ({"options": {"swap": True}}, "options", "swap: Unknown name"),
        ({"options": {"target_score": "40"}}, "options", "whole number from 1 to 200"),
        ({"options": {"target_score": True}}, "options", "whole number from 1 to 200"),
        ({"options": {"edition": "deluxe"}}, "options", "classic, party"),
        ({"seed": 7}, "seed", "Must be a string"),
        ({"seed": ""}, "seed", "blank"),
        ({"seed": "a\0b"}, "seed", "Null characters"),
        ({"seed": "\ud800"}, "seed", "Surrogate"),
        ({"move_seconds": "5"}, "move_seconds", "Must be a number"),
        ({"move_seconds": 0}, "move_seconds", "greater than"),
        ({"move_seconds": 10**400}, "move_seconds", "too large"),
        ({"option": {}}, "option", "Did you mean 'options'?"),
        ({"\ud800": 1}, "\ud800", "Unknown field"),
    ],
    ids=ascii,
)
def test_bad_input_names_its_cause_and_changes_nothing(owner, change, field, cause):
    problem = refused(owner.post("matches/", **MATCH | change), 400, "invalid")
    assert list(problem["errors"]) == [field]
    assert cause in problem["detail"]
    assert not Match.objects.exists()


def test_an_empty_body_names_what_is_required(owner):
    problem = refused(owner.request("POST", "matches/"), 400, "invalid")
    assert problem["errors"].keys() == {"game", "players"}


@pytest.mark.parametrize(
    "query", [{"stauts": "running"}, {"status": "over"}, {"tournament": "x"}, {"limit": 0}]
)
def test_a_bad_query_is_refused_not_ignored(anyone, query):
    assert refused(anyone.get("matches/", **query), 400, "invalid")["errors"].keys() == query.keys()


def test_a_form_is_told_to_be_json(owner):
    response = owner.request("POST", "matches/", body="game=lama", content_type="text/plain")
    assert "application/json" in refused(response, 415, "unsupported_media_type")["detail"]


@pytest.mark.parametrize(
    "path", ["nowhere/", "matches/7/", f"matches/{'0' * 8}-0000-0000-0000-{'0' * 12}/", "games/go/"]
)
def test_a_wrong_address_is_a_problem_too(anyone, path):
    refused(anyone.get(path), 404, "not_found")


def test_so_is_a_wrong_method(anyone):
    response = anyone.delete("games/")
    refused(response, 405, "method_not_allowed")
    assert "GET" in response.headers["Allow"]


def test_a_wrong_host_name_says_which_setting(anyone, caplog):
    refused(Client().get("/api/v1/games/", headers={"host": "x.invalid"}), 400, "disallowed_host")
    assert not caplog.records  # no rate limit applies yet, so anyone could fill the log


@pytest.mark.parametrize(
    ("origin", "allowed"), [("https://app.example", True), ("https://other.example", False)]
)
def test_cors_admits_the_listed_origins_and_never_their_cookies(anyone, settings, origin, allowed):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]
    headers = {"origin": origin, "access-control-request-method": "POST"}
    answer = Client().options("/api/v1/moves/", headers=headers).headers
    assert (answer.get("Access-Control-Allow-Origin") == origin) is allowed
    assert ("authorization" in answer.get("Access-Control-Allow-Headers", "")) is allowed
    assert "Access-Control-Allow-Credentials" not in answer


def test_an_id_may_be_written_in_upper_case(owner):
    match = owner.new_match("north", "south")
    assert ok(owner.get(f"matches/{match['id'].upper()}"))["id"] == match["id"]
