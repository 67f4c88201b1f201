import csv
import io

import pytest

from games.engine.referee import Referee
from games.rules import get_game
from tests.support.api import ok
from tests.support.work import work
from tests.tournaments.cups import new_cup, path
from tournaments.formats.schedule import Plan, ScheduledRotation
from tournaments.standings.outcome import Outcome
from tournaments.standings.state import TournamentState


def state(names, seats=2, format="round_robin"):
    return TournamentState(format, Plan(entrants=len(names), seats=seats, rotations=1), names, {})


def rotation(entrants, places, points=None):
    """Every match gives each entrant the same place and points."""
    rotation, none = ScheduledRotation(0, 0, 0, entrants), [0] * len(entrants)
    return rotation, [
        Outcome([places[e] for e in lineup], [points and points[e] for e in lineup], none, none)
        for lineup in rotation.lineups()
    ]


def figures(state, *columns):
    return [tuple(row[column] for column in columns) for row in state.standings()]


def test_shared_wins_points_and_last_places():
    cup = state("abc", seats=3)
    cup.count([rotation((0, 1, 2), places=[1, 1, 3], points=[10, 10, 41])])

    assert figures(cup, "rank", "player", "wins", "score", "mean_points", "times_last") == [
        (1, "a", 1.5, 0.75, 10, 0),
        (1, "b", 1.5, 0.75, 10, 0),
        (3, "c", 0, 0, 41, 3),
    ]
    assert cup.head_to_head()["a"] == {
        "b": {"ahead": 0, "level": 3, "behind": 0, "score": 0.5},
        "c": {"ahead": 3, "level": 0, "behind": 0, "score": 1},
    }


def test_an_entrant_that_has_not_played_comes_last_with_no_figures():
    cup = state("abc")
    cup.count([rotation((1, 2), places=[None, 1, 2])])

    assert figures(cup, "player", "score", "low", "mean_points") == [
        ("b", 1, None, None),
        ("c", 0, None, None),
        ("a", None, None, None),
    ]


@pytest.mark.parametrize(("rotations", "close"), [(1, True), (2, True), (20, False)])
def test_neighbours_are_close_until_their_intervals_part(rotations, close):
    cup = state("ab")
    cup.count([rotation((0, 1), places=[1, 2])] * rotations)
    assert figures(cup, "close_to_next") == [(close,), (False,)]


def test_an_opponent_in_several_seats_plays_each_match_once():
    cup = state("ab", seats=3, format="gauntlet")
    cup.count([rotation((0, 1, 1), places=[3, 1])])
    assert figures(cup, "player", "matches", "wins", "score") == [("b", 3, 3, 0.75), ("a", 3, 0, 0)]


def test_the_moves_made_for_a_forfeited_seat_are_not_counted_as_forced():
    referee = Referee.start(get_game("lama"), 3, {}, "seed")
    while referee.to_move is not None:
        if referee.to_move == 1:
            referee.force()
        else:
            referee.play(referee.legal_moves()[0])

    outcome = Outcome.of(referee)
    assert len(referee.forced) > 3
    assert (outcome.forced, outcome.forfeited) == ([0, 3, 0], [False, True, False])
    assert [points is None for points in outcome.points] == [False, True, False]


def test_the_csv_holds_the_standings(organiser, anyone, client):
    cup = new_cup(organiser, "random", "greedy", format="swiss", rotations=2)
    work()

    response = client.get(f"/api/v1/{path(cup, 'standings.csv')}", headers={"Accept": "text/csv"})
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    cells = csv.DictReader(io.StringIO(response.text))
    for line, row in zip(cells, anyone.standings(cup), strict=True):
        assert {name: line[name] for name in row} == {name: str(row[name]) for name in row}


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ('Blåbær, "v2"-b', 'Blåbær, "v2"-b'),
    ],
)
def test_no_name_in_the_csv_is_a_formula(organiser, name, cell):
    ok(organiser.post("players/", name="mine", display_name=name), 201)
    cup = new_cup(organiser, "mine", start=False)

    (line,) = csv.DictReader(io.StringIO(organiser.get(path(cup, "standings.csv")).text))
    assert line["display_name"] == cell
