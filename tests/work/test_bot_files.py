"""The operator's bot files as hosted players."""

import pytest

from games.bots.process.files import file_digest
from games.services import bots
from tests.support.api import ok, refused
from tests.support.work import work

QUITTER = "def choose(view, legal_moves, rng):\n    print('thinking')\n    return 'quit'\n"
RAISER = "def choose(view, legal_moves, rng):\n    raise ValueError(view['hand'])\n"


@pytest.fixture
def folder(settings, tmp_path):
    settings.BOTS_DIR = tmp_path / "bots"
    settings.BOTS_DIR.mkdir()
    (settings.BOTS_DIR / "quitter.py").write_text(QUITTER)
    yield settings.BOTS_DIR
    bots.pool.close()


def test_a_file_in_the_folder_becomes_a_bot(owner, folder):
    (folder / "notes.txt").write_text("not a bot")
    (folder / "_helpers.py").write_text("")
    assert [bot["name"] for bot in ok(owner.get("games/lama/"))["bots"]][4:] == ["quitter.py"]

    player = ok(owner.post("players/", name="mine", bot="quitter"), 201)
    assert player["bot"] == "quitter.py"
    assert player["bot_digest"] == file_digest(folder / "quitter.py")
    match = owner.new_match("mine", "mine")
    work()
    assert (set(owner.record(match)["moves"]), owner.record(match)["forced"]) == ({"quit"}, [])


def test_a_name_never_reaches_outside_the_folder(owner, folder):
    outside = folder.parent / "outside.py"
    outside.write_text(QUITTER)
    for name in ("../outside.py", str(outside)):
        refused(owner.post("players/", name="mine", bot=name), 400, "invalid")


def test_only_its_owner_reads_why_a_bot_failed_and_only_afterwards(owner, rival, folder):
    (folder / "raiser.py").write_text(RAISER)
    owner.new_player("mine", bot="raiser.py")
    match = owner.new_match("mine", "north")
    work()
    assert owner.match(match)["forced"] == [0]
    assert ok(owner.get("players/mine/faults/"))["results"] == []  # this one names its hand

    ok(owner.post(f"matches/{match['id']}/resign/"))
    (fault,) = ok(owner.get("players/mine/faults/"))["results"]
    assert (fault["match"], fault["turn"]) == (match["id"], 0)
    assert "ValueError" in fault["reason"]
    refused(rival.get("players/mine/faults/"), 403, "forbidden")


def test_an_edited_file_never_plays_as_the_old_player(owner, folder):
    owner.new_player("mine", bot="quitter.py")
    under_way = owner.new_match("mine", "greedy", game="idiot")
    (folder / "quitter.py").write_text(QUITTER.replace("'quit'", "legal_moves[0]"))

    refused(owner.post("matches/", game="lama", players=["mine", "greedy"]), 409, "bot_changed")
    work()
    assert owner.record(under_way)["result"]["reason"] == "forfeit"
    assert "has changed" in ok(owner.get("players/mine/faults/"))["results"][0]["reason"]
