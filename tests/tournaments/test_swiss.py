from collections import Counter
from itertools import combinations

import pytest

from tests.tournaments.simulated import begin, luck, play, play_leg, ranking


def points(format):
    return [column["points"] for column in format.columns()]


@pytest.mark.parametrize(("entrants", "rounds"), [(2, 1), (3, 2), (8, 3), (9, 4), (30, 5)])
def test_the_default_rounds_could_halve_the_field_to_one(entrants, rounds):
    format = begin("swiss", entrants, seats=2)
    play(format, luck(0))
    assert len(format.course.legs) == rounds


def test_winners_meet_winners_and_the_best_comes_first():
    format = begin("swiss", entrants=8, seats=2)
    play(format, key=lambda entrant: -entrant)

    assert format.course.legs[1].tables == [[1, 3], [5, 7], [0, 2], [4, 6]]
    assert (ranking(format)[0], ranking(format)[-1]) == (7, 0)
    assert sorted(points(format)) == [0, 1, 1, 1, 2, 2, 2, 3]


@pytest.mark.parametrize("entrants", range(6, 41, 3))
def test_no_pair_meets_twice_at_two_seats(entrants):
    rotations = play(begin("swiss", entrants, seats=2), luck(entrants))
    assert len({frozenset(rotation.entrants) for rotation in rotations}) == len(rotations)


def test_few_pairs_meet_twice_at_four_seats():
    rotations = play(begin("swiss", entrants=30, seats=4), luck(0))

    met = Counter(pair for m in rotations for pair in combinations(sorted(m.entrants), 2))
    assert met.total() - len(met) <= 0.02 * met.total()


def test_the_lowest_placed_gets_the_bye_and_half_a_point():
    format = begin("swiss", entrants=3, seats=2, rounds=3)
    play_leg(format, key=int)
    assert points(format) == [1, 0, 0.5]

    play(format, key=int)
    assert [leg.byes for leg in format.course.legs] == [[2], [1], [0]]


def test_equal_points_are_parted_by_the_opponents_points():
    format = begin("swiss", entrants=4, seats=2, rounds=2)
    play_leg(format, key={0: 0, 1: 1, 2: 0, 3: 0}.get)  # 0 beats 1; 2 and 3 tie
    assert format.course.open_leg.tables == [[0, 2], [3, 1]]
    play_leg(format, key={0: 0, 2: 1, 1: 0, 3: 0}.get)  # 0 beats 2; 3 and 1 tie

    assert points(format) == [2, 0.5, 0.5, 1]
    assert [column["buchholz"] for column in format.columns()] == [1, 3, 3, 1]
    assert format.rank_keys()[1] == (-0.5, -3)


def test_a_round_against_a_disqualified_entrant_counts_as_a_bye():
    format = begin("swiss", entrants=4, seats=2, rounds=2)
    play_leg(format, key=int)
    format.course.depart(0, disqualified=True)

    assert points(format)[1:] == [0.5, 1, 0]


def test_those_who_remain_play_on_at_a_smaller_table():
    format = begin("swiss", entrants=4, seats=4, rounds=3)
    format.course.depart(3, disqualified=False)
    assert [len(rotation.entrants) for rotation in play(format, key=int)] == [4, 3, 3]
