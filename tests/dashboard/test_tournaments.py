import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Match
from games.rules import GAMES
from tests.dashboard.browsing import NEW_TOURNAMENT, at, listing, press, read, source
from tests.support.work import work
from tests.tournaments.cups import new_cup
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
def test_the_form_foretells_the_number_of_matches(as_organiser, format):
    foretold = size(as_organiser, format=format, rotations=3)
    assert not Tournament.objects.exists()
    press(as_organiser, NEW_TOURNAMENT, **filled_in(format=format, rotations=3))
    assert foretold.endswith(f" {Tournament.objects.get().total_matches} matches.")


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
    assert "organiser Disqualify greedy Cup" in log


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


@pytest.mark.parametrize("format", ["swiss", "knockout", "round_robin"])
def test_standings_say_when_rank_is_not_by_score(as_organiser, organiser, format):
    cup = new_cup(organiser, "random", "greedy", format=format)
    assert ("not the score" in read(as_organiser, at(cup))) is (format != "round_robin")


def test_an_empty_list_offers_only_what_can_be_done(as_organiser):
    assert "There are no tournaments. New tournament" in read(as_organiser, listing(Tournament))
    assert read(as_organiser, listing(Match)).count("There are no matches.") == 1
    searched = read(as_organiser, listing(Match), q="nobody")
    assert "No matches were found. Show all" in searched
    assert "Next" not in searched
