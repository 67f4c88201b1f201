"""A client that openapi-python-client makes from the schema, against a real server."""

import importlib
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.api import eventually

pytestmark = pytest.mark.slow

OPERATIONS = {
    "matches": ["create_match", "get_record", "make_move", "poll_events"],
    "turns": ["poll_turns"],
    "tournaments": ["create_tournament", "start_tournament", "get_tournament", "get_export"],
}


@pytest.fixture(scope="module")
def generated(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    (folder / "schema.yaml").write_bytes(server.api.get("/api/schema/").content)
    (folder / "config.json").write_text('{"post_hooks": []}')
    line = "generate --path schema.yaml --config config.json --meta none --fail-on-warning"
    command = [sys.executable, "-m", "openapi_python_client", *line.split()]
    subprocess.run([*command, "--output-path", "made"], cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        calls = {
            name: importlib.import_module(f"made.api.{tag}.{name}").sync
            for tag, names in OPERATIONS.items()
            for name in names
        }
        client = importlib.import_module("made").AuthenticatedClient

        def using(key):
            return client(server.url, key, httpx_args={"trust_env": False})

        yield SimpleNamespace(**calls, using=using, models=importlib.import_module("made.models"))


@pytest.mark.parametrize(
    ("game", "options"), [("Lama", {"round_limit": 2}), ("Idiot", {"move_limit": 60})]
)
def test_it_plays_with_each_games_own_types(generated, server, new_player, game, options):
    made, me = generated.models, new_player()
    types = {part: getattr(made, game + part) for part in ("Options", "View", "Event")}
    owner, player = generated.using(server.organiser.key), generated.using(me.key)
    body = made.NewMatch(
        game=made.NewMatchGame(game.lower()),
        players=[me.name, "careful"],
        options=types["Options"](**options),
    )
    match = generated.create_match(client=owner, body=body)
    assert type(match.options) is types["Options"]
    assert options.items() <= match.options.to_dict().items()

    heard, news = [], generated.poll_turns(client=player, events=True)
    while not news.ended:
        for turn in news.turns:
            assert type(turn.view) is types["View"]
            heard += turn.events
            move = made.Move(turn=turn.turn, move=turn.legal_moves[0])
            generated.make_move(turn.id, client=player, body=move)
        news = generated.poll_turns(client=player, events=True, wait=30, since=news.cursor)

    events = generated.poll_events(match.id, client=player).events
    assert {type(event) for event in events} == {types["Event"]}
    assert [e.to_dict() for e in heard + news.ended[0].events] == [e.to_dict() for e in events]
    assert not any(event.additional_properties for event in heard + events)
    assert type(generated.get_record(match.id, client=player).options) is types["Options"]


def test_it_gets_the_export(generated, server):
    made, owner = generated.models, generated.using(server.organiser.key)
    fields = {"name": "Cup", "game": "idiot", "format": "round_robin", "seats": 2}
    body = made.NewTournament.from_dict(fields | {"entrants": ["greedy", "careful"]})
    cup = generated.create_tournament(client=owner, body=body)
    generated.start_tournament(cup.id, client=owner)
    eventually(lambda: generated.get_tournament(cup.id, client=owner).ended_at)

    header, *records = map(json.loads, generated.get_export(cup.id, client=owner).splitlines())
    assert (header["tournament"]["id"], len(records)) == (str(cup.id), 2)
    assert type(cup.options) is made.IdiotOptions
