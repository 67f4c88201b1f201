"""What was there before `learned` came stays as it was."""

import pytest

import kortbord
from games.services import bots
from players.models import Player
from tests.competitions.classes import PLAYS, Class
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.bots import write_files
from tests.support.work import work
from tournaments.cli.entrants import ExistingPlayer, find_entrants
from tournaments.cli.tournament_file import TournamentFile
from tournaments.formats import matchmaking

QUITTER = {"learned/bot.py": "def choose(view, legal_moves, rng):\n    return 'quit'\n"}


@pytest.fixture
def old_server(db):
    Player.objects.get(name="learned").delete()


def test_a_player_of_that_name_stays_its_owners(old_server, owner, client):
    owner.new_player("learned", bot="random")
    owner.new_player("learned-2")

    for _migration in range(2):
        bots.create_house_bots()

    players = Player.objects.filter(name__startswith="learned").order_by("name")
    assert list(players.values_list("name", "owner__username", "bot")) == [
        ("learned", "owner", "random"),
        ("learned-2", "owner", ""),
        ("learned-3", None, "learned"),
    ]
    client.force_login(players[0].owner)
    assert "learned-3" in read(client, "/games/lama/play/").values_of("value")


def test_a_folder_of_that_name_is_still_what_the_name_means(tmp_path, monkeypatch):
    def entrant():
        wanted = TournamentFile({}, ["learned"], tmp_path, False, 0)
        return find_entrants(wanted, temporary=True)[0]

    assert entrant() == ExistingPlayer("learned")
    monkeypatch.chdir(write_files(tmp_path, QUITTER))

    assert entrant().path == tmp_path / "learned"
    result = kortbord.arena("lama", ["learned", "learned"], 2, "a", {"round_limit": 1})
    assert [record["moves"] for record in result.records] == [["quit", "quit"]] * 2


def test_so_is_a_hosted_folder_while_the_house_bot_plays_its_own_game(owner, settings, tmp_path):
    settings.BOTS_DIR = write_files(tmp_path, QUITTER)
    offered = [bot for bot in ok(owner.get("games/lama/"))["bots"] if bot["name"] == "learned"]
    assert [bot["description"] for bot in offered] == ["A file on this server."]

    owner.new_player("mine", bot="learned")
    matches = [owner.new_match(name, name, seed=name) for name in ("mine", "learned")]
    work()
    bots.pool.close()

    assert [set(owner.record(match)["moves"]) == {"quit"} for match in matches] == [True, False]


def test_a_competition_under_way_keeps_its_house_bots(
    old_server, uploads, organiser, account, monkeypatch
):
    Player.objects.get(name="search").delete()
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 10)
    plan = Class(organiser, seats=5, final_rotations=1)
    plan.join(account("ada"), "ada", PLAYS)
    work()
    before = plan.lines()

    bots.create_house_bots()

    assert plan.lines() == before
    plan.join(account("bob"), "bob", PLAYS)
    work()
    assert set(plan.lines()) == {*before, "bob"}
    assert "learned" in Class(organiser).lines()
