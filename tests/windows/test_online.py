"""The commands that talk to a server, which runs on Linux."""

import pytest

from tests.support.bots import FIRST, write_files
from tests.support.kits import OWN_MODULES, unpacked
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), KORTBORD_UPLOADS="true") as server:
        server.start()
        server.ada = server.account("ada")
        yield server


@pytest.mark.usefixtures("sandbox")
def test_submit_hands_in_the_kit(windows, server):
    kit = unpacked(server.api.get("games/lama/kit.zip").content, windows.folder)
    write_files(kit, OWN_MODULES | {"games.py": "from data.names import BEST"})
    write_files(kit, {"data/names.py": "BEST = 'careful'\r\n"})

    line = f"submit {kit.name} --player uploaded --game lama --url {server.url}"
    output, _errors = windows.kortbord(line, KORTBORD_KEY=server.ada.key)

    assert "Version 1 is ready" in output


def test_connect_plays_a_match_that_replay_then_opens(windows, server):
    write_files(windows.folder, {"bot.py": FIRST})
    player = server.ada.new_player("remote")
    match = server.ada.new_match("remote", "greedy", options={"round_limit": 1})

    line = f"connect bot.py --matches 1 --url {server.url}"
    output, errors = windows.kortbord(line, KORTBORD_KEY=player.key)
    windows.kortbord(f"replay {server.url}/matches/{match['id']}/ --out site")

    assert (output.split()[0], "failed" in errors) == (match["id"], False)
    assert "Playing over a WebSocket" in errors
    assert "WebSocket has ended" not in errors
    assert server.api.record(match)["forced"] == []
    assert match["id"] in (windows.folder / "site/matches/1.html").read_text()
