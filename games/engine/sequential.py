"""A sequential test of "the mean score is 1/2" that stays valid if checked after every rotation.

It is a betting martingale. For each stake, one capital bets on the challenger in every rotation and
one bets against it. Between equal players every bet is fair, so by Ville's inequality the chance
that the mean capital ever grows twentyfold is at most 1 in 20. This needs only that scores lie
between 0 and 1. Small stakes detect small differences, and large stakes detect large ones quickly.
"""

from dataclasses import dataclass, field
from math import fsum
from typing import Literal

FALSE_VERDICTS = 0.05
STAKES = (0.1, 0.2, 0.4, 0.8, 1.3, 1.9)

Finding = Literal["better", "worse", "undecided"]


@dataclass
class SequentialTest:
    backers: list[float] = field(default_factory=lambda: [1.0] * len(STAKES))
    doubters: list[float] = field(default_factory=lambda: [1.0] * len(STAKES))
    verdict: Finding = "undecided"
    rotations: int = 0
    """How many rotations it has counted. It ignores further ones once it has a verdict."""

    def add(self, score: float) -> None:
        if self.verdict != "undecided":
            return
        self.rotations += 1
        for index, stake in enumerate(STAKES):
            self.backers[index] *= 1 + stake * (score - 0.5)
            self.doubters[index] *= 1 - stake * (score - 0.5)
        backed, doubted = fsum(self.backers), fsum(self.doubters)
        if (backed + doubted) / (2 * len(STAKES)) >= 1 / FALSE_VERDICTS:
            self.verdict = "better" if backed > doubted else "worse"
