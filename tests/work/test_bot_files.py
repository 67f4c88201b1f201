"""The operator's bot files as hosted players."""

import pytest

from games.bots import interleaving
from games.bots.process.folders import digest_of
from games.services import bots
from tests.support.api import hasty, ok, refused
from tests.support.bots import needs, write_files
from tests.support.diaries import DIARISTS, check_diary, check_no_process_saw_two_sides, read_diary
from tests.support.work import work
from tests.tournaments.cups import new_cup, verified

pytestmark = pytest.mark.slow
QUITTER = "def choose(view, legal_moves, rng):\n    print('thinking')\n    return 'quit'\n"
DICER = """
seen = open({notes!r}, "a", buffering=1)

def choose(view, legal_moves, rng):
    print(view, file=seen)
    return rng.choice(legal_moves[:2])
"""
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
    assert [bot["name"] for bot in ok(owner.get("games/lama/"))["bots"]][5:] == ["quitter.py"]

    player = ok(owner.post("players/", name="mine", bot="quitter"), 201)
    assert player["bot"] == "quitter.py"
    assert player["bot_digest"] == digest_of(folder / "quitter.py")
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


def events(api, match):
    return ok(api.get(f"matches/{match['id']}/events/"))["events"]


@pytest.mark.parametrize("name", ["diarist.py", pytest.param("diarist.js", marks=needs("node"))])
def test_a_hosted_bot_has_the_history_across_jobs_and_restarts(owner, folder, name):
    write_files(folder, DIARISTS)
    owner.new_player("mine", bot=name)
    match = owner.new_match("north", "mine", seed="a", options={"target_score": 200})
    while (match := owner.match(match))["status"] == "running":
        if match["legal_moves"]:
            ok(owner.move(match, hasty(match)))
        work()
        if match["turn"] in range(110, 125):
            bots.pool.close()
    assert len({entry["pid"] for entry in read_diary(folder)}) > 1
    check_diary(folder, [(events(owner, match), 1)])


def test_no_process_plays_both_sides_of_a_deal(organiser, folder):
    write_files(folder, DIARISTS)
    organiser.new_player("mine", bot="diarist.py")
    cup = new_cup(organiser, "mine", "greedy", deals="duplicate", rotations=3)
    work()
    check_no_process_saw_two_sides(folder)
    matches = organiser.matches(tournament=cup["id"])
    check_diary(folder, [(events(organiser, m), m["players"].index("mine")) for m in matches])


def test_a_tournament_is_the_same_whether_its_matches_interleave_or_not(
    organiser, folder, monkeypatch
):
    monkeypatch.setattr(interleaving, "QUICK_SECONDS", 60)
    outcomes, code = [], DICER.format(notes=str(folder / "_seen"))
    for name in ("true", "false"):
        (folder / name).mkdir()
        write_files(folder / name, {"bot.py": code, "kortbord.toml": f"interleave = {name}"})
        organiser.new_player(name, bot=name)
        cup = new_cup(organiser, name, "greedy", rotations=12, seed="same", options={})
        work()
        records = [(each["moves"], each["result"]) for each in verified(organiser, cup)[1:]]
        outcomes.append((records, (folder / "_seen").read_text().splitlines()))
        (folder / "_seen").unlink()
    (records, asked), (same_records, asked_in_order) = outcomes
    assert (records, sorted(asked)) == (same_records, sorted(asked_in_order))
    assert asked != asked_in_order


def test_a_large_field_is_loaded_once(organiser, folder):
    counting = "#!/bin/sh\nprintf . >>_starts; while read r; do echo quit; done\n"
    names = [f"bot-{number}" for number in range(42)]
    write_files(folder, dict.fromkeys(names, counting))
    for name in names:
        organiser.new_player(name, bot=name)
    new_cup(organiser, *names, format="swiss", rounds=3)
    work()
    assert len((folder / "_starts").read_text()) == 42


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_a_folder_or_a_zip_is_a_bot_that_is_tied_to_all_its_files(owner, folder, name):
    def hand_in(helper):
        files = {"bot.py": "from helper import choose", "helper.py": helper}
        write_files(*((folder, {name: files}) if "." in name else (folder / name, files)))

    hand_in(QUITTER)
    owner.new_player("mine", bot="pack")
    match = owner.new_match("mine", "mine")
    work()
    assert (set(owner.record(match)["moves"]), owner.record(match)["forced"]) == ({"quit"}, [])
    hand_in(RAISER)
    refused(owner.post("matches/", game="lama", players=["mine", "greedy"]), 409, "bot_changed")


def test_a_folder_of_data_takes_no_name_from_a_bot_and_is_none(owner, folder):
    write_files(folder, {"quitter/weights.txt": "", "data/notes.txt": ""})
    assert ok(owner.post("players/", name="mine", bot="quitter"), 201)["bot"] == "quitter.py"
    problem = refused(owner.post("players/", name="other", bot="data"), 400, "invalid")
    assert problem["detail"] == "bot: data holds no bot."


def test_a_shared_files_source_is_for_admins(owner, admin, folder):
    (folder / "raiser.py").write_text(RAISER.replace("raise", "print('secret'); raise"))
    owner.new_player("mine", bot="raiser.py")
    owner.new_match("mine", "greedy")
    work()
    told, whole = (ok(api.get("players/mine/faults/"))["results"][0] for api in (owner, admin))
    assert told["reason"] == "The bot raised ValueError. The server's admins can read more."
    assert "print('secret')" in whole["reason"]


def test_a_file_can_be_kept_to_one_account(owner, rival, anyone, folder):
    (folder / "raiser.py").write_text(RAISER)
    for api, name in [(owner, "mine"), (rival, "borrowed")]:
        api.new_player(name, bot="raiser.py")
    (folder / "@Owner").mkdir()
    (folder / "raiser.py").rename(folder / "@Owner/raiser.py")

    listed = [ok(api.get("games/lama/"))["bots"][-1]["name"] for api in (owner, rival, anyone)]
    assert listed == ["raiser.py", "quitter.py", "quitter.py"]
    for name in ("raiser.py", "@Owner/raiser.py", "@Owner"):
        refused(rival.post("players/", name="theirs", bot=name), 400, "invalid")
    refused(rival.post("matches/", game="lama", players=["borrowed", "greedy"]), 409, "bot_changed")
    owner.new_match("mine", "greedy")
    work()
    assert "raise ValueError" in ok(owner.get("players/mine/faults/"))["results"][0]["reason"]
