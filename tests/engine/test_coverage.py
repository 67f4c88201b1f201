"""The 95% interval of a score holds the true score about that often, however few the rotations."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from games.engine.scoring import Tally

TRIALS = 1000

# How often a rotation's mean score takes each of evenly spaced values from 0 to 1.
PLAYERS = {
    "even, two seats": [25, 50, 25],
    "strong, two seats": [4, 32, 64],
    "nearly unbeatable": [0, 4, 96],
    "weak, three seats": [12, 23, 29, 20, 11, 4, 1],
    "duplicate deals cancel the luck": [3, 90, 7],
    "a rotation is won or lost whole": [70, 30],
}


def coverage(weights, rotations):
    rng, top = Random(f"{weights}:{rotations}"), len(weights) - 1
    truth = sum(step * weight for step, weight in enumerate(weights)) / sum(weights) / top
    covered = 0
    for _ in range(TRIALS):
        steps = Counter(rng.choices(range(top + 1), weights, k=rotations)).items()
        total = Fraction(sum(count * step for step, count in steps), top)
        squares = Fraction(sum(count * step**2 for step, count in steps), top**2)
        low, high = Tally(rotations=rotations, total=total, squares=squares).interval()
        covered += low <= truth <= high
    return covered / TRIALS


@pytest.mark.parametrize("rotations", [2, 5, 20, 200])
def test_the_interval_covers_the_true_score(rotations):
    covered = {name: coverage(weights, rotations) for name, weights in PLAYERS.items()}

    # Scores are discrete, so any interval's coverage swings a little about its level.
    assert min(covered.values()) >= 0.93, covered
    assert sum(covered.values()) / len(covered) >= 0.95, covered
