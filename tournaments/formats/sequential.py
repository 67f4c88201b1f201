"""A test of "the mean score is a half" that may be looked at after every rotation.

Imagine gamblers who each stake a fixed share of their purse on every rotation, half of them for
the challenger and half against. Between equals every bet is fair, so by Ville's inequality the
chance that their mean purse ever grows twentyfold is at most 1 in 20. This needs only that scores
lie between 0 and 1. Small stakes find small differences, and large ones find large ones quickly.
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
    """How many it has weighed. It takes no more once it has a verdict."""

    def add(self, score: float) -> None:
        if self.verdict != "undecided":
            return
        self.rotations += 1
        for gambler, stake in enumerate(STAKES):
            self.backers[gambler] *= 1 + stake * (score - 0.5)
            self.doubters[gambler] *= 1 - stake * (score - 0.5)
        backed, doubted = fsum(self.backers), fsum(self.doubters)
        if (backed + doubted) / (2 * len(STAKES)) >= 1 / FALSE_VERDICTS:
            self.verdict = "better" if backed > doubted else "worse"
