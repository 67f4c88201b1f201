"""Changing a tournament before it starts."""

import pytest

from tests.support.api import ok, refused
from tests.support.work import work
from tests.tournaments.cups import control, new_cup, path, remove, verified


@pytest.fixture
def cup(organiser):
    return new_cup(organiser, "random", "greedy", "careful", format="swiss", rounds=2, start=False)


def log(organiser, cup):
    entries = ok(organiser.get(path(cup, "log/")))["results"]
    return [(each["action"], each["detail"]) for each in entries[1:]]


def test_an_edit_is_logged_and_played(organiser, cup):
    changes = {"format": "round_robin", "rotations": 2, "entrants": ["careful", "random"]}
    edited = ok(organiser.patch(path(cup), **changes, seed="my secret", name="Cup"))

    assert edited | changes == edited
    assert (edited["rounds"], edited["progress"]["total"], edited["chosen_seed"]) == (None, 4, True)
    ((action, detail),) = log(organiser, cup)
    assert (action, "my secret" in detail, "Name" in detail) == ("edit", False, False)
    assert "Entrants: random, greedy, careful → careful, random." in detail
    control(organiser, cup, "start")
    refused(organiser.patch(path(cup), name="Late"), 409, "wrong_status")
    work()
    assert len(verified(organiser, cup)) == 1 + 4


def test_a_new_game_has_its_own_options_and_nothing_changes_nothing(organiser, cup):
    assert ok(organiser.patch(path(cup), seed=None)) == cup
    assert log(organiser, cup) == []
    assert "move_limit" in ok(organiser.patch(path(cup), game="idiot"))["options"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seats": 40}, "not 40"),
        ({"rated": True, "seed": "known"}, "cannot have a chosen seed"),
        ({"format": "knockout", "rounds": 3}, "Only swiss"),
        ({"rotations": 1_000_000}, "the most is 1,000,000"),
        ({"entrants": ["greedy", "greedy"]}, "more than once"),
        ({"entrants": ["north"]}, "somebody else's player"),
    ],
)
def test_a_bad_edit_changes_nothing(organiser, owner, cup, changes, cause):
    assert cause in organiser.patch(path(cup), name="New", **changes).json()["detail"]
    assert organiser.tournament(cup) == cup


def test_a_guest_cannot_be_moved_onto_deals_that_the_organiser_knows(organiser, owner, cup):
    refused(owner.patch(path(cup), open_entry=True), 403, "forbidden")
    ok(organiser.patch(path(cup), open_entry=True))
    ok(owner.post(path(cup, "entries/"), player="north"), 201)

    for changes in ({"seed": "known"}, {"deals": "duplicate"}):
        assert (
            "fresh deals"
            in refused(organiser.patch(path(cup), **changes), 400, "invalid")["detail"]
        )
    assert "north" in ok(organiser.patch(path(cup), rotations=2))["entrants"]


def test_removing_before_the_start_is_no_disqualification_and_names_a_new_challenger(organiser):
    cup = new_cup(organiser, "random", "greedy", "careful", format="gauntlet", start=False)
    remove(organiser, cup, "careful")
    remove(organiser, cup, "random")
    assert log(organiser, cup) == [("remove", ""), ("remove", "greedy is now the challenger.")]
