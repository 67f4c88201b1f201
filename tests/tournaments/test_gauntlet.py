from random import Random
from statistics import mean

import pytest

from benchmarks.statistics_gauntlet import duel
from games.engine.sequential import SequentialTest
from tests.tournaments.simulated import begin, play


def test_each_pairing_stops_when_it_is_decided():
    format = begin("gauntlet", entrants=4, seats=3, rotations=50)
    rotations = play(format, key={0: 1, 1: 2, 2: 0, 3: 1}.get)

    assert format.opponent_results() == [
        (1, "better", 24, 24),
        (2, "worse", 24, 24),
        (3, "undecided", 150, None),
    ]
    assert format.total_matches() == 3 * len(rotations) == 198
    assert {(m.round, m.table, m.entrants) for m in rotations} == {
        (0, opponent - 1, (0, opponent, opponent)) for opponent in (1, 2, 3)
    }


def test_a_verdict_is_frozen():
    test = SequentialTest()
    for score in [1] * 8 + [0] * 100:
        test.add(score)
    assert (test.verdict, test.rotations) == ("better", 8)


def test_forfeits_after_a_withdrawal_give_no_verdict():
    format = begin("gauntlet", entrants=2, seats=2, rotations=50)
    format.draws.depart(1, disqualified=False)
    play(format, key=int)
    assert format.opponent_results() == [(1, "undecided", 16, None)]


@pytest.mark.parametrize("scores", [(0, 1), (0, 0.5, 0.5, 1), (0.4, 0.4, 0.4, 0.4, 0.9)])
def test_equals_get_a_false_verdict_at_most_one_time_in_twenty(scores):
    rng, false = Random(1), 0
    for _ in range(200):
        test = SequentialTest()
        for score in rng.choices(scores, k=300):
            test.add(score)
        false += test.verdict != "undecided"
    assert false <= 10


def test_a_clear_difference_is_found_in_a_fraction_of_the_matches():
    rng = Random(1)
    opponent_results = [duel(0.7, rng) for _ in range(50)]

    assert {each.verdict for each in opponent_results} == {"better"}
    assert mean(each.matches for each in opponent_results) < 100
