"""The rounds of a final with a time limit, and scores that allow for the opponents."""

from collections import Counter
from itertools import combinations

import pytest

from tournaments.formats.balanced import Balanced
from tournaments.formats.schedule import Plan, ScheduledRotation
from tournaments.standings.outcome import Outcome
from tournaments.standings.state import TournamentState


def rounds_of(entrants, seats, rounds, seed="a"):
    format = Balanced(Plan(entrants=entrants, seats=seats, rotations=rounds, seed=seed))
    format.start()
    found = [[] for _ in range(rounds)]
    for rotation in format.schedule(format.draws.open_leg):
        found[rotation.number].append(rotation.entrants)
    assert format.total_matches() == seats * sum(map(len, found))
    return found


@pytest.mark.parametrize("seats", range(2, 7))
def test_everyone_plays_equally_often_in_every_round(seats):
    for entrants in range(seats, 32):
        for tables in rounds_of(entrants, seats, 3):
            played = Counter(entrant for table in tables for entrant in table)
            assert (len(played), len(set(played.values()))) == (entrants, 1)
            assert {len(set(table)) for table in tables} == {seats}


@pytest.mark.parametrize(("entrants", "cycle"), [(2, 1), (3, 1), (7, 3), (30, 29), (31, 15)])
def test_at_two_seats_nobody_meets_anyone_twice_before_meeting_everyone(entrants, cycle):
    rounds = rounds_of(entrants, 2, 2 * cycle)
    for some in (rounds[:cycle], rounds[cycle:]):
        met = sorted(tuple(sorted(table)) for tables in some for table in tables)
        assert met == list(combinations(range(entrants), 2))


def test_the_draws_that_exports_depend_on_do_not_change():
    assert rounds_of(4, 2, 2) == [[(0, 2), (3, 1)], [(0, 3), (1, 2)]]
    assert rounds_of(6, 4, 1) == [[(0, 5, 4, 3), (1, 2, 0, 5), (4, 3, 1, 2)]]


def standings_after(results):
    """`results` has each table's entrants, and how many of its ten rotations the first won."""
    state = TournamentState("balanced", Plan(entrants=4, seats=2, rotations=1), "abcd", {})
    for table, wins in results:
        for number in range(10):
            rotation = ScheduledRotation(0, 0, number, table)
            winner = table[number >= wins]
            places = ([1 + (each != winner) for each in lineup] for lineup in rotation.lineups())
            state.count([(rotation, [Outcome(p, [0, 0], [0, 0], [False] * 2) for p in places])])
    return {row["player"]: row for row in state.standings()}


def test_a_bot_that_met_strong_opponents_outranks_one_with_a_higher_plain_score():
    rows = standings_after([((0, 1), 6), ((1, 2), 6), ((2, 3), 10)])
    assert (rows["b"]["raw_score"], rows["c"]["raw_score"]) == (0.5, 0.7)
    assert list(rows) == ["a", "b", "c", "d"]
    assert rows["b"]["low"] < rows["b"]["score"] < rows["b"]["high"]
    assert rows["b"]["score"] > rows["c"]["score"]


def test_when_all_have_met_equally_often_the_score_is_the_plain_one():
    rows = standings_after(zip(combinations(range(4), 2), [7, 2, 9, 4, 10, 6], strict=True))
    assert [row["score"] for row in rows.values()] == [row["raw_score"] for row in rows.values()]
