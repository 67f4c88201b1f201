"""`kortbord replay` with the address of a match."""

import uuid

import pytest
from click.testing import CliRunner

from config.cli.replay import replay
from tests.support.api import eventually


@pytest.fixture
def run(server, tmp_path):
    return lambda path: CliRunner().invoke(replay, [server.url + path, "--out", str(tmp_path)])


@pytest.mark.parametrize(
    "path", ["/matches/{}/?move=3", "/matches/{}", "/api/v1/matches/{}/record/"]
)
def test_any_address_of_a_finished_match_opens_it(server, run, tmp_path, path):
    match = server.organiser.new_match("greedy", "careful", options={"round_limit": 1})
    eventually(lambda: server.api.match(match)["seed"])

    assert run(path.format(match["id"])).exit_code == 0
    assert match["id"] in (tmp_path / "matches/1.html").read_text()


def test_an_address_with_no_record_is_explained(server, run, new_player):
    running = server.organiser.new_match(new_player().name, "greedy")
    for path, expected in {
        f"/matches/{running['id']}/": "409",
        f"/matches/{uuid.uuid4()}/": "404",
        "/competitions/": "must be that of a match",
    }.items():
        result = run(path)
        assert result.exit_code
        assert expected in result.stderr.splitlines()[-1]


def test_the_key_is_sent_only_if_it_is_given(server, tmp_path):
    address = [f"{server.url}/matches/{uuid.uuid4()}/", "--out", str(tmp_path)]
    assert "401" in CliRunner().invoke(replay, [*address, "--key", "kb_wrong"]).stderr
    assert "404" in CliRunner().invoke(replay, address, env={"KORTBORD_KEY": "kb_wrong"}).stderr
