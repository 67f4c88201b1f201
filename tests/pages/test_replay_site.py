"""`kortbord replay`. tests/live/test_browser_replay_site.py opens such a site."""

import base64
import gzip
import json
import re
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

import kortbord
from config.cli.replay import replay
from tests.support.bots import write_files
from tests.support.server import ROOT
from tests.support.work import work
from tests.tournaments.cups import bots, new_cup, path, schedule_only

SHORT = {"round_limit": 2}
NOISY = """
def choose(view, legal_moves, rng, history):
    print("seen", len(history), "<b>")
    return rng.choice(legal_moves)
"""


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "30")

    def make(content, *flags, out=("--out", "site")):
        text = (
            content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode()
        )
        (tmp_path / "file").write_bytes(text)
        return CliRunner().invoke(replay, ["file", *out, *flags], catch_exceptions=False)

    return make


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture(scope="module")
def records():
    return kortbord.arena("lama", ["greedy", "careful"], 40, "a", SHORT).records


def numbers(site):
    return sorted(int(page.stem) for page in site.glob("matches/*"))


def reel(site, number):
    packed = re.search(r'data-packed="(.*?)"', (site / f"matches/{number}.html").read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def export_of(api, cup):
    return api.get(path(cup, "export.jsonl")).getvalue()


def test_every_link_stays_within_the_site(make, site, organiser):
    cup = new_cup(organiser, *bots(organiser, 4), format="knockout")
    work()
    assert make(export_of(organiser, cup)).exit_code == 0
    assert all(part in (site / "index.html").read_text() for part in ("Bracket", "Head to head"))
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="([^"#?][^"]*)"', page.read_text()):
            assert (page.parent / unquote(link)).resolve().is_relative_to(site), link
            assert (page.parent / link).is_file(), link


def test_the_positions_are_those_that_the_server_shows(make, site, owner, client):
    match = owner.new_match("greedy", "random", game="idiot", options={"move_limit": 50})
    work()
    make([owner.record(match)])
    assert (
        reel(site, 1)["frames"] == client.get(f"/matches/{match['id']}/reels/0/").json()["frames"]
    )


def test_a_players_losses(make, site, records):
    make(records, "--player", "careful", "--lost")
    lost = [
        number
        for number, record in enumerate(records, 1)
        if record["result"]["places"][record["players"].index("careful")] == 2
    ]
    assert numbers(site) == lost != []


def test_of_too_many_a_sample_is_shown_and_all_are_counted(make, site, records):
    make(records)
    whole = re.search(
        r'(?s)<table class="standings">.*?</table>', (site / "index.html").read_text()
    )
    assert "a sample of 40" in make(records, "--most", "10").stderr
    assert len(numbers(site)) == 10 < numbers(site)[-1]
    assert whole[0] in (site / "index.html").read_text()


def test_a_bot_that_is_asked_again_gets_the_same_arguments(make, site, tmp_path):
    write_files(tmp_path, {"noisy.py": NOISY})
    played = kortbord.arena("lama", ["noisy.py", "greedy"], 2, "a", SHORT).records
    assert make(played, "--player", "noisy.py", "--bot", "noisy.py").exit_code == 0
    for seat in (0, 1):
        shown = reel(site, seat + 1)
        assert shown["answers"] == {
            str(e["turn"]): {"move": e["move"], "prints": f"seen {e['turn']} <b>\n"}
            for e in shown["events"]
            if e["seat"] == seat
        }


def test_names_stay_text(make, site, records):
    name = "../<script>alert(1)</script>"
    assert make([record | {"players": [name, "b"]} for record in records[:2]]).exit_code == 0
    assert not any("<script>alert" in page.read_text() for page in site.rglob("*.html"))
    assert sorted(file.name for file in site.parent.iterdir()) == ["file", "site"]


def test_an_export_of_a_tournament_that_is_not_over(make, site, organiser):
    cup = new_cup(organiser, "greedy", "random")
    schedule_only()
    assert make(export_of(organiser, cup)).exit_code == 0
    assert "Running" in (site / "index.html").read_text()


@pytest.mark.parametrize(
    "export", sorted(ROOT.glob("tests/releases/*/sqlite/**/*export*")), ids=lambda file: file.name
)
def test_an_export_of_every_release_opens(make, site, export):
    assert make(export.read_bytes(), "--most", "2").exit_code == 0
    assert len(numbers(site)) == 2


def test_a_mistake_leaves_the_earlier_site_and_other_files(make, site, records):
    make(records[:2])
    write_files(site, {"notes.txt": "mine"})
    forged = records[0] | {"moves": ["quit"]}
    for content, flags, complaint in [
        ([forged], [], "Line 1: `result` is"),
        ([], [], "holds no record"),
        (records, ["--player", "carful"], "The nearest are: careful"),
        (records, ["--lost"], "--lost needs --player"),
        (records, ["--player", "careful", "--bot", "none.py"], "neither a file"),
    ]:
        result = make(content, *flags)
        assert (bool(result.exit_code), complaint in result.stderr) == (True, True), result.stderr
    assert numbers(site) == [1, 2]
    make(records[:1])
    assert (numbers(site), (site / "notes.txt").read_text()) == ([1], "mine")


def test_somebody_elses_site_is_not_replaced(make, site, records):
    write_files(site, {"index.html": "mine"})
    assert "not from an earlier replay" in make(records[:1]).stderr
    assert (site / "index.html").read_text() == "mine"


def test_without_a_folder_it_opens_the_browser(make, records, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = make(records[:1], out=())
    assert opened == [f"file://{result.stdout.strip()}"]
    assert opened[0].endswith("matches/1.html")


def test_records_that_are_no_whole_rotations_all_count(make, site, records):
    make(records[:3])
    assert (site / "index.html").read_text().count('<td class="number wide-only">3</td>') >= 2


def test_a_player_may_be_given_by_its_display_name(make, site, organiser):
    organiser.new_player("handins-soren", bot="greedy", display_name="handins/Søren")
    cup = new_cup(organiser, "handins-soren", "greedy", "random")
    work()
    assert make(export_of(organiser, cup), "--player", "handins/Søren").exit_code == 0
    assert len(numbers(site)) == 4


def test_only_a_finished_match_is_reviewed_and_only_if_that_is_wanted(make, site, records):
    def reviewed():
        pages = [(site / f"matches/{number}.html").read_text() for number in (1, 2)]
        found = [reel(site, number)["review"] is not None for number in (1, 2)]
        assert found == ["In the opinion of the bot" in page for page in pages]
        return found

    both = [records[0], kortbord.new_match("lama").record()]
    assert (make(both).exit_code, reviewed()) == (0, [True, False])
    assert (make(both, "--no-review").exit_code, reviewed()) == (0, [False, False])


def test_the_review_is_told_the_chosen_players_seat(make, site, records):
    make(records[:2], "--player", "careful")
    for number, record in enumerate(records[:2], 1):
        own_seats = f'data-own-seats="[{record["players"].index("careful")}]"'
        assert own_seats in (site / f"matches/{number}.html").read_text()
