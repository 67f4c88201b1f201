"""Who plays next on a competition's ladder, against whom, and when it has played enough."""

import random
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from games.engine.scoring import Z_95
from tournaments.formats.estimate import ANCHOR_RATING, Estimate

ROUGH_MARGIN = 30
"""Everyone plays until its margin is this small."""
FINE_MARGIN = 14
"""One whose rank is in doubt plays on until its own margin is this small."""
LEAST_DOUBT = 0.05
"""A rank is sure if fewer than this many of the others are expected on the wrong side of it."""
MOST_MATCHES = 4000
"""For one that wins or loses nearly everything, whose margin hardly shrinks."""
MOST_SECONDS, HOUSE_SECONDS = 3600, 60
"""How long a version, and a house bot, may think for the sake of its own rating."""

SPARE_NEIGHBOURS = 2
"""Beyond those that fill a table, how many of the nearest are drawn from to settle a rank."""
TABLES_A_BATCH = 4
ANCHOR_SHARE = 0.25
"""Of the tables of one that is only roughly rated. These tie the whole field to the scale."""

BATCH_SECONDS = 1.0
FEWEST_MATCHES_A_BATCH, MOST_MATCHES_A_BATCH = 20, 100
QUICK_SECONDS = 0.1
SLOWER_BY = 4
"""An opponent takes `QUICK_SECONDS` a match at most, or this many times as long as the other."""


class Need(IntEnum):
    FIRST_RATING = 0
    BASELINE = 1
    ROUGH_RATING = 2
    SURE_RANK = 3


MOST_BATCHES = {Need.FIRST_RATING: 32, Need.BASELINE: 8, Need.ROUGH_RATING: 8, Need.SURE_RANK: 3}
"""A need gets a batch only while fewer than this are under way, so the greater is met sooner."""


@dataclass(frozen=True, kw_only=True)
class Contender:
    """An entrant that is on the leaderboard now."""

    entrant: int
    estimate: Estimate | None = None
    matches: int = 0
    seconds: float = 0
    """How long it has thought in them."""
    is_fixed_opponent: bool = False
    """A house bot or a baseline."""
    unmet_baseline: int | None = None
    """An entrant against which it has too few results."""

    @property
    def rating(self) -> float:
        return self.estimate.rating if self.estimate else ANCHOR_RATING

    @property
    def has_had_its_share(self) -> bool:
        most_seconds = HOUSE_SECONDS if self.is_fixed_opponent else MOST_SECONDS
        return self.matches >= MOST_MATCHES or self.seconds >= most_seconds

    @property
    def pace(self) -> float:
        """Seconds a match."""
        return self.seconds / max(1, self.matches)


class Batch(NamedTuple):
    """Rotations that are played for one entrant's sake. It is the first at each table."""

    need: Need
    tables: list[tuple[int, ...]]


def needs_of(contenders: Sequence[Contender]) -> dict[Contender, Need]:
    """Those of whom there is more to learn, the most urgent first."""
    rated = {each: each.estimate for each in contenders if each.estimate}
    doubts = dict(zip(rated, _doubts(list(rated.values())), strict=True))
    unrated = sorted(set(contenders) - rated.keys(), key=lambda c: (c.is_fixed_opponent, c.entrant))
    unmet, rough, worth = [], [], {}
    for each, estimate in rated.items():
        if each.unmet_baseline is not None and each.seconds < MOST_SECONDS:
            unmet.append(each)
        elif each.has_had_its_share:
            continue
        elif estimate.margin > ROUGH_MARGIN:
            rough.append(each)
        elif doubts[each] > LEAST_DOUBT and estimate.own_margin > FINE_MARGIN:
            # A match takes away a share of the doubt that grows with the variance.
            worth[each] = doubts[each] * estimate.own_margin**2
    return (
        dict.fromkeys(unrated, Need.FIRST_RATING)
        | dict.fromkeys(sorted(unmet, key=lambda each: each.matches), Need.BASELINE)
        | dict.fromkeys(
            sorted(rough, key=lambda c: (c.is_fixed_opponent, c.matches)), Need.ROUGH_RATING
        )
        | dict.fromkeys(sorted(worth, key=lambda each: -worth[each]), Need.SURE_RANK)
    )


@dataclass(kw_only=True)
class Matchmaker:
    contenders: Sequence[Contender]
    anchor: Contender
    seats: int
    rng: random.Random

    def next_batches(self, playing: set[int], slow: Container[int] = ()) -> list[Batch]:
        """What to add to the batches under way for `playing`.

        The `slow` are each holding up a rotation. They get nothing more, and take nobody's place.
        """
        batches: list[Batch] = []
        needs = needs_of(self.contenders)
        needs.pop(self.anchor, None)
        free = [each for each in self.contenders if each.entrant not in slow]
        for contender, need in needs.items():
            if len(playing) + len(batches) >= MOST_BATCHES[need]:
                break
            if contender.entrant not in playing and contender.entrant not in slow:
                batches.append(Batch(need, self._tables(contender, need, free, needs)))
        return batches

    def _tables(
        self, one: Contender, need: Need, free: Sequence[Contender], needy: Container[Contender]
    ) -> list[tuple[int, ...]]:
        """About `BATCH_SECONDS` of play, at few tables, since each bot takes time to start."""
        slowest = max(QUICK_SECONDS, SLOWER_BY * one.pace)
        others = [each for each in free if each != one and each.estimate and each.pace <= slowest]
        # A rough rating is earned against anybody. Neighbours who were chosen by a few lucky
        # results would stretch the scale, and make the intervals too narrow.
        if need == Need.SURE_RANK:
            others.sort(key=lambda each: abs(each.rating - one.rating))
            del others[self.seats - 1 + SPARE_NEIGHBOURS :]
        if need == Need.BASELINE:
            (baseline,) = (each for each in self.contenders if each.entrant == one.unmet_baseline)
            tables = [[one, *[baseline] * (self.seats - 1)]]
        else:
            tables = [self._table(one, need, others, needy) for _ in range(TABLES_A_BATCH)]
        pace = sum(each.pace for table in tables for each in table) / len(tables)
        most = min(max(FEWEST_MATCHES_A_BATCH, one.matches), MOST_MATCHES_A_BATCH)
        matches = min(most, BATCH_SECONDS / pace) if pace else most
        return [
            tuple(each.entrant for each in tables[number % len(tables)])
            for number in range(max(1, int(matches / self.seats)))
        ]

    def _table(
        self, one: Contender, need: Need, others: Sequence[Contender], needy: Container[Contender]
    ) -> list[Contender]:
        """Opponents by lot, favouring those who also have something to learn.

        The anchor takes any seat that is left, as a house bot can sit in several.
        """
        drawn = sorted(others, key=lambda each: self.rng.random() / (4 if each in needy else 1))
        if need < Need.SURE_RANK and self.rng.random() < ANCHOR_SHARE:
            drawn = [self.anchor, *(each for each in drawn if each != self.anchor)]
        return [one, *drawn, *[self.anchor] * self.seats][: self.seats]


def _doubts(estimates: Sequence[Estimate]) -> list[float]:
    """For each, how many of the others are expected on the wrong side of it."""
    ratings = np.array([each.rating for each in estimates])
    errors = np.array([max(each.own_margin, 0.1) for each in estimates]) / Z_95
    gaps = np.abs(ratings[:, None] - ratings) / np.hypot(errors[:, None], errors)
    wrong = (1 - np.tanh(0.85 * gaps)) / 2  # within 0.01 of the normal distribution's tail
    np.fill_diagonal(wrong, 0)
    return list(wrong.sum(axis=1))
