"""The API computes a tournament's standings once for each change."""

import pytest

from tests.support.api import ok
from tests.support.work import work
from tournaments.standings.state import TournamentState

every_format = pytest.mark.parametrize("route", ["standings/", "standings.csv"])


@every_format
def test_a_second_reader_computes_nothing(organiser, anyone, route, monkeypatch):
    cup = organiser.new_tournament("greedy", "random", options={"round_limit": 1})
    path = f"tournaments/{cup['id']}/{route}"
    before = anyone.get(path).content
    work()
    calls, standings = [], TournamentState.standings
    monkeypatch.setattr(TournamentState, "standings", lambda s: calls.append(1) or standings(s))

    assert anyone.get(path).content == anyone.get(path).content != before
    assert len(calls) == 1


@every_format
def test_a_new_entry_appears_before_the_start(organiser, anyone, route):
    cup = organiser.new_tournament("greedy", "random", start=False)
    path = f"tournaments/{cup['id']}/"
    assert b"careful" not in anyone.get(path + route).content
    ok(organiser.post(f"{path}entries/", player="careful"), 201)
    assert b"careful" in anyone.get(path + route).content
