import pytest

from players.models import Player
from tests.support.api import ok, refused
from tests.tournaments.cups import bots, control, new_cup, path, remove
from tournaments.models import Tournament

GOOD = {
    "name": "Cup",
    "game": "lama",
    "format": "round_robin",
    "seats": 2,
    "entrants": ["random", "greedy"],
}


def create(api, **fields):
    return api.post("tournaments/", **GOOD | fields)


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"format": "ladder"}, "format", "swiss"),
        ({"seats": 7}, "seats", "2 to 6"),
        ({"seats": "2"}, "seats", "whole number"),
        ({"rotations": 0}, "rotations", "1"),
        ({"rotatons": 2}, "rotatons", "'rotations'"),
        ({"rounds": 3}, "rounds", "Only swiss"),
        ({"format": "swiss", "rounds": 101}, "rounds", "100"),
        ({"options": {"edition": "deluxe"}}, "options", "edition"),
        ({"entrants": ["random", "nobody"]}, "entrants", "'nobody'"),
        ({"entrants": ["random", "Random"]}, "entrants", "more than once"),
        ({"rated": True, "seed": "mine"}, "rated", "chosen seed"),
        ({"rated": True, "deals": "duplicate"}, "rated", "duplicate deals"),
        ({"rated": True, "format": "gauntlet"}, "rated", "gauntlet"),
        ({"rotations": 600_000}, "entrants", "with 500,000 rotations"),
    ],
)
def test_bad_input_names_its_cause_and_makes_nothing(organiser, fields, field, cause):
    problem = refused(create(organiser, **fields), 400, "invalid")

    assert cause in problem["errors"][field][0]
    assert not Tournament.objects.exists()


def test_a_schedule_that_is_too_large_names_its_size_and_formats_that_fit(organiser):
    names = [f"bot-{number}" for number in range(40)]
    Player.objects.bulk_create(Player(name=name, kind="built_in", bot="random") for name in names)

    detail = refused(create(organiser, entrants=names, seats=6), 400, "invalid")["detail"]
    assert "23,030,280 matches" in detail
    assert "swiss (216 matches), or knockout (" in detail
    assert ok(create(organiser, entrants=names, seats=6, format="swiss"), 201)["progress"] == {
        "finished": 0,
        "total": 216,
    }


def test_an_entry_that_would_make_it_too_large_is_refused(organiser):
    cup = new_cup(organiser, "random", "greedy", rotations=400_000, start=False)

    refused(organiser.post(path(cup, "entries/"), player="careful"), 400, "invalid")
    assert organiser.tournament(cup) == cup


def test_defaults(organiser):
    cup, gauntlet = ok(create(organiser), 201), ok(create(organiser, format="gauntlet"), 201)

    assert (cup["status"], cup["deals"], cup["move_seconds"]) == ("open", "fresh", 30)
    assert (cup["rated"], cup["open_entry"], cup["seed"]) == (False, False, None)
    assert (cup["rotations"], gauntlet["rotations"]) == (1, 1000)


@pytest.mark.parametrize(
    ("format", "fewest"), [("round_robin", 3), ("swiss", 3), ("knockout", 2), ("gauntlet", 2)]
)
def test_it_cannot_start_with_too_few(organiser, format, fewest):
    last, *names = bots(organiser, fewest)
    cup = new_cup(organiser, *names, format=format, seats=3, start=False)
    refused(organiser.post(path(cup, "start/")), 409, "too_few_entrants")

    ok(organiser.post(path(cup, "entries/"), player=last), 201)
    assert control(organiser, cup, "start")["status"] == "running"


def test_only_organisers_create(anyone, owner, admin):
    refused(create(anyone), 401, "not_authenticated")
    refused(create(owner), 403, "forbidden")
    ok(create(admin), 201)


def test_somebody_elses_player_must_be_invitable(organiser, owner):
    refused(create(organiser, entrants=["north"]), 403, "no_consent")

    ok(owner.patch("players/north/", invitable=True))
    assert ok(create(organiser, entrants=["north"]), 201)["entrants"] == ["north"]


def test_owners_enter_their_own_players_when_entry_is_open(organiser, owner, rival):
    closed = path(new_cup(organiser, start=False), "entries/")
    cup = new_cup(organiser, "greedy", open_entry=True, start=False)
    entries = path(cup, "entries/")

    refused(owner.post(closed, player="north"), 403, "forbidden")
    refused(owner.post(entries, player="east"), 403, "no_consent")
    refused(owner.post(entries, player="random"), 403, "no_consent")
    refused(owner.north.post(entries, player="north"), 403, "forbidden")
    assert ok(owner.post(entries, player="north"), 201)["progress"]["total"] == 2
    refused(owner.post(entries, player="north"), 409, "already_entered")
    control(organiser, cup, "start")
    refused(rival.post(entries, player="east"), 409, "wrong_status")


def test_leaving_before_the_start_removes_the_entry(organiser, owner, rival):
    cup = new_cup(organiser, "greedy", open_entry=True, start=False)
    ok(owner.post(path(cup, "entries/"), player="north"), 201)

    refused(rival.delete(path(cup, "entries/north/")), 403, "forbidden")
    remove(owner, cup, "North")
    assert organiser.tournament(cup) == cup
    refused(owner.delete(path(cup, "entries/north/")), 404, "not_found")


@pytest.mark.parametrize("known", [{"seed": "mine"}, {"deals": "duplicate"}])
def test_deals_that_can_be_known_are_not_for_other_peoples_remote_players(organiser, owner, known):
    organiser.new_player("own")
    owner.new_player("hosted", bot="greedy")
    entries = path(new_cup(organiser, "own", open_entry=True, start=False, **known), "entries/")

    assert "fresh deals" in refused(owner.post(entries, player="north"), 400, "invalid")["detail"]
    ok(owner.post(entries, player="hosted"), 201)


def test_a_rated_tournament_takes_one_remote_player_from_an_account(organiser, owner):
    entries = path(new_cup(organiser, rated=True, open_entry=True, start=False), "entries/")

    for name in ["north", *bots(owner, 2)]:
        ok(owner.post(entries, player=name), 201)
    assert "one remote" in refused(owner.post(entries, player="south"), 400, "invalid")["detail"]
