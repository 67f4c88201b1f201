import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Match
from games.rules import GAMES
from players.models import Account
from tests.dashboard.browsing import NEW_TOURNAMENT, at, listing, press, read, source
from tests.support.api import ok
from tests.support.work import work
from tests.tournaments.cups import control, new_cup
from tournaments.formats import FORMATS
from tournaments.models import AuditEntry, Tournament

HOUSE = ["careful", "greedy", "random"]


def filled_in(game="lama", **fields):
    options = {f"{game}-{each.name}": each.default for each in GAMES[game].options}
    usual = {"name": "Cup", "format": "round_robin", "seats": 2, "entrants": HOUSE}
    return {"game": game, "move_seconds": 30, "deals": "fresh"} | options | usual | fields


def size(client, **fields):
    return client.post(f"{listing(Tournament)}size/", filled_in(**fields)).text


@pytest.mark.parametrize("game", GAMES)
def test_the_form_offers_and_stores_each_games_own_options(as_organiser, game):
    page = source(as_organiser, NEW_TOURNAMENT)
    assert all(f'name="{game}-{option.name}"' in page for option in GAMES[game].options)
    assert press(as_organiser, NEW_TOURNAMENT, **filled_in(game)).startswith("success")
    assert Tournament.objects.get().options == {o.name: o.default for o in GAMES[game].options}


@pytest.mark.parametrize("format", FORMATS)
def test_the_form_forecasts_the_number_of_matches(as_organiser, format):
    forecast = size(as_organiser, format=format, rotations=3)
    assert not Tournament.objects.exists()
    press(as_organiser, NEW_TOURNAMENT, **filled_in(format=format, rotations=3))
    assert forecast.endswith(f" {Tournament.objects.get().total_matches} matches.")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"entrants": []}, "It takes 2 entrants to start, and it has 0."),
        ({"seats": 40}, "not 40"),
        ({"seats": "two"}, "Seats at a table: Enter a whole number."),
        ({"rotations": 1_000_000}, "That makes 6,000,000 matches"),
    ],
)
def test_or_says_why_it_cannot(as_organiser, fields, words):
    assert words in size(as_organiser, **fields)


def test_a_gauntlets_challenger_is_entered_first(as_organiser):
    press(as_organiser, NEW_TOURNAMENT, **filled_in(format="gauntlet", challenger="random"))
    field = Tournament.objects.get().ordered_entries
    assert [entry.player.name for entry in field] == ["random", "careful", "greedy"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"lama-target_score": -1}, "Ensure this value is greater"),
        ({"rated": "on", "seed": "known"}, "A rated tournament cannot have a chosen seed."),
        ({"entrants": ["north"]}, "north is not one of the available choices"),
        ({"seats": 40}, "not 40"),
    ],
)
def test_a_bad_form_says_why_and_creates_nothing(as_organiser, owner, fields, words):
    assert words in as_organiser.post(NEW_TOURNAMENT, filled_in(**fields)).text
    assert not Tournament.objects.exists()


def test_each_button_does_its_work_and_is_logged(as_organiser, organiser):
    cup = new_cup(organiser, "random", "greedy", start=False)
    assert press(as_organiser, at(cup, "enter"), player="careful") == "success: Entered careful."
    for command, status in (
        ("start", "running"),
        ("pause", "paused"),
        ("resume", "running"),
        ("disqualify/greedy", "running"),
        ("cancel", "cancelled"),
    ):
        assert at(cup, command) in source(as_organiser, at(cup))
        assert press(as_organiser, at(cup, command)).startswith("success")
        assert organiser.tournament(cup)["status"] == status
    assert organiser.tournament(cup)["disqualified"] == ["greedy"]
    log = read(as_organiser, listing(AuditEntry), tournament__id__exact=cup["id"])
    assert "organiser Disqualify - greedy Cup" in log


def test_an_old_answer_to_remove_disqualifies_nobody(as_organiser, organiser):
    cup = new_cup(organiser, *HOUSE, start=False)
    agreed = as_organiser.get(remove := at(cup, "disqualify/greedy")).context["consequence"]
    control(organiser, cup, "start")
    assert "disqualifies it for good" in as_organiser.post(remove, {"consequence": agreed}).text
    assert organiser.tournament(cup)["disqualified"] == []


def test_a_refusal_is_a_message(as_organiser, organiser, owner):
    cup = new_cup(organiser, "random", start=False)
    assert press(as_organiser, at(cup, "start")).startswith("error: It takes 2 entrants")
    assert press(as_organiser, at(cup, "pause")) == "error: The tournament is open, not running."
    assert "somebody else's player" in press(as_organiser, at(cup, "enter"), player="north")
    assert press(as_organiser, at(cup, "enter"), player="\0").startswith("error: Player:")


def test_following_a_link_changes_nothing(as_organiser, organiser):
    cup = new_cup(organiser, "random", "greedy", start=False)
    assert "Nothing was done" in as_organiser.get(at(cup, "start"), follow=True).text
    assert "Cancel Cup?" in read(as_organiser, at(cup, "cancel"))
    assert "Take greedy out of Cup?" in read(as_organiser, at(cup, "disqualify/greedy"))
    assert organiser.tournament(cup) == cup


def test_matches_can_be_searched_and_filtered(as_admin, organiser, owner):
    cup = new_cup(organiser, "random", "greedy", name="Spring cup")
    work()
    live = owner.new_match("north", "south", game="idiot")

    def found(**query):
        return len(as_admin.get(listing(Match), query).context["cl"].result_list)

    assert found() == 3
    assert found(q="spring") == found(q="greedy random") == found(tournament_id=cup["id"]) == 2
    assert found(q=live["id"]) == found(status__exact="running") == found(game__exact="idiot") == 1
    assert found(q="north greedy") == found(trouble="forced") == 0


def test_the_list_of_matches_never_counts_them(as_admin, owner):
    owner.new_match("north", "south")
    with CaptureQueriesContext(connection) as queries:
        source(as_admin, listing(Match), _facets="True")
    assert [query["sql"] for query in queries if "COUNT(" in query["sql"]] == []


def test_an_admin_can_cancel_a_match_outside_a_tournament(as_admin, owner):
    match = owner.new_match("north", "south")
    assert press(as_admin, at(Match.objects.get(), "cancel")) == "success: Cancelled the match."
    assert owner.match(match)["status"] == "cancelled"


@pytest.mark.parametrize("rated", [True, False])
def test_disqualifying_is_offered_only_while_it_can_be_done(as_organiser, organiser, rated):
    cup = new_cup(organiser, "random", "greedy", rated=rated)
    work()
    assert ("Disqualify" in read(as_organiser, at(cup))) is not rated


@pytest.mark.parametrize(
    ("format", "words"), [("swiss", "PlayerPointsBuchholzScore"), ("knockout", "Winner")]
)
def test_standings_show_what_decides_the_rank(as_organiser, organiser, format, words):
    cup = new_cup(organiser, "random", "greedy", format=format)
    work()
    assert words in read(as_organiser, at(cup))
    assert "The rank goes by" in read(as_organiser, at(cup))


def test_a_whole_name_finds_that_player_alone(as_admin, owner):
    owner.new_player("greedy2")
    owner.new_match("greedy2", "north"), owner.new_match("greedy", "north")
    found = [
        as_admin.get(listing(Match), {"q": q}).context["cl"].result_list
        for q in ("Greedy", "greed")
    ]
    assert list(map(len, found)) == [1, 2]


def test_only_players_that_can_play_are_offered(as_organiser, organiser, owner, rival):
    (
        ok(owner.patch("players/north/", invitable=True)),
        ok(rival.patch("players/east/", invitable=True)),
    )
    past = new_cup(organiser, "north", "east", "greedy")
    control(organiser, past, "cancel")
    Account.objects.filter(username="rival").update(is_active=False)

    for path in (NEW_TOURNAMENT, at(new_cup(organiser, start=False))):
        assert (
            "north" in read(as_organiser, path),
            "east" in source(as_organiser, path).replace("least", ""),
        ) == (True, False)
    cup = new_cup(organiser, start=False)
    assert "is deactivated" in press(as_organiser, at(cup, "enter"), player="east")
    assert "You cannot enter these again: east." in read(
        as_organiser, NEW_TOURNAMENT, like=past["id"]
    )


def test_editing_keeps_a_chosen_seed_unseen_until_it_is_replaced(as_organiser, organiser):
    cup = new_cup(organiser, *HOUSE, seed="my own", start=False)
    assert "my own" not in source(as_organiser, at(cup, "edit"))
    press(as_organiser, at(cup, "edit"), **filled_in(rotations=2, entrants=[]))
    assert (Tournament.objects.get().seed, organiser.tournament(cup)["entrants"]) == (
        "my own",
        HOUSE,
    )
    press(as_organiser, at(cup, "edit"), **filled_in(secret_seed="on"))
    assert organiser.tournament(cup)["chosen_seed"] is False


def test_an_error_does_not_name_the_apis_field(as_organiser, organiser):
    cup = new_cup(organiser, "random", start=False)
    assert (
        press(as_organiser, at(cup, "enter"), player="nobody")
        == "error: There is no player named 'nobody'."
    )


def test_an_empty_list_offers_only_what_can_be_done(as_organiser):
    assert "There are no tournaments. New tournament" in read(as_organiser, listing(Tournament))
    assert read(as_organiser, listing(Match)).count("There are no matches.") == 1
    searched = read(as_organiser, listing(Match), q="nobody")
    assert "No matches were found. Show all" in searched
    assert "Next" not in searched
