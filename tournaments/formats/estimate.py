"""What a competition's ladder knows of an entrant's strength."""

import math
from typing import NamedTuple

ANCHOR = "greedy"
"""The house bot whose rating is fixed."""

ANCHOR_RATING = 1000
ELO_PER_LOG_ODDS = 400 / math.log(10)


class Estimate(NamedTuple):
    rating: float
    margin: float
    """Half of its 95% interval."""
    own_margin: float
    """What the margin would be if its opponents' ratings were known exactly."""

    @property
    def low(self) -> float:
        return round(self.rating - self.margin, 1)

    @property
    def high(self) -> float:
        return round(self.rating + self.margin, 1)
