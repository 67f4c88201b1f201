"""Copying a competition, and finding bots that copy another."""

import pytest

from players.models import Player
from tests.competitions.classes import DASHBOARD, PLAYS, QUITS, Class
from tests.dashboard.browsing import press, signed_in
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import work
from tournaments.formats import matchmaking

WRAPPER = """import kortbord
house = kortbord.bot({name!r})
def choose(view, legal_moves, rng, history):
    if rng.random() < {noise}:
        return rng.choice(legal_moves)
    return house(view, legal_moves, rng, history)
"""
DIFFERENT = {"id", "name", "join_code", "closes_at", "status", "final", "evaluations"}
DIFFERENT |= {"ladder_matches", "created_at", "ended_at"}


@pytest.mark.slow
def test_the_next_milestone_has_the_members_teams_and_current_bots(course, student, account):
    settings = {"team_size": 2, "baselines": ["random"], "baseline_matches": 2, "match_seconds": 3}
    course.edit(**settings, description="Hello", closes_at="2098-01-01", final_minutes=9)
    ada = student("ada", QUITS, real_name="Ada", student_id="1")
    bob = course.team_up(account("bob"), ada)
    student("cy")
    assistant = account("assistant")
    ok(course.organiser.post(course.path("staff/"), username="assistant"), 201)
    ok(bob.upload("ada", PLAYS), 201)
    course.close()
    work()
    results = course.results()

    copy = course.copy(assistant, members=True)
    work()

    assert {name for name, value in copy.now().items() if value != course.now()[name]} <= DIFFERENT
    assert (copy.now()["status"], copy.now()["closes_at"]) == ("open", None)
    ignored = dict.fromkeys(["joined_at"])
    assert [m | ignored for m in copy.members().values()] == [
        m | ignored for m in course.members().values()
    ]
    assert copy.lines()["ada"]["matches"]
    assert ok(assistant.get(copy.path("log/")))["results"][0]["actor"] == "assistant"
    ok(bob.upload("ada", QUITS + "# part two"), 201)
    work()
    assert (copy.review(ada)["version"], course.results()) == (3, results)


def test_next_years_has_nobody(course, student, account):
    student("ada")
    account("assistant")
    ok(course.organiser.post(course.path("staff/"), username="assistant"), 201)
    said = press(signed_in("organiser"), f"{DASHBOARD}{course.id}/copy/", name="Next year")
    assert said == "success: Created Next year."
    copy = course.copy(closes_at="2099-01-01")
    assert (copy.members(), ok(course.organiser.get(copy.path("staff/")))["results"]) == ({}, [])
    assert (copy.code != course.code, course.log()[-1]["action"]) == (True, "copy")


@pytest.mark.slow
@pytest.mark.usefixtures("uploads")
@pytest.mark.parametrize("game", ["lama", "idiot"])
def test_a_disguised_house_bot_is_flagged(organiser, account, monkeypatch, game):
    monkeypatch.setattr("tournaments.services.competitions.organising.new_seed", lambda: "fixed")
    monkeypatch.setattr(matchmaking.Matchmaker, "next_batches", lambda *_: [])
    Player.objects.filter(name="search").update(params={"simulations": 20})
    course = Class(organiser, game=game, options={})
    course.join(account("disguised"), "disguised", WRAPPER.format(name="learned", noise=0.1))
    course.join(account("searcher"), "searcher", WRAPPER.format(name="search", noise=0))
    work()

    found = {e["player"]: e for e in ok(organiser.get(course.path("similarity/")))["results"]}
    assert (found["disguised"]["plays_like"], found["disguised"]["flagged"]) == ("learned", True)
    assert 0.85 < found["disguised"]["agreement"] < 0.99
    assert found["searcher"]["plays_like"] not in ("learned", "disguised")
    row = course.results()["disguised"]
    assert (row["plays_like"], float(row["agreement"])) == (
        "learned",
        found["disguised"]["agreement"],
    )


def test_identical_code_is_flagged_and_only_staff_see_it(course, student):
    student("ada", QUITS), student("bob", QUITS), student("cy", PLAYS)
    work()

    assert [row["same_code_as"] for _, row in sorted(course.results().items())] == [
        "bob",
        "ada",
        "",
    ]
    page = read(signed_in("organiser"), f"{DASHBOARD}{course.id}/similarity/").text
    assert "ada Read the code It has the same code as bob." in page
    assert "It is not proof" in page
    assert (
        "Plays like another" in read(signed_in("organiser"), f"{DASHBOARD}{course.id}/change/").text
    )
    assert "same_code_as" not in str(course.review(student("dee")))
