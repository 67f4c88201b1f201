"""Ratings from one Bradley-Terry fit of all results, on the Elo scale.

Each pair of seats in a match is one comparison. The fit sees only the sums for each pair of
entrants, so the order of the matches cannot matter.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from games.engine.scoring import Z_95
from tournaments.formats.estimate import ANCHOR_RATING, ELO_PER_LOG_ODDS, Estimate
from tournaments.standings.pairs import PairTotals

MOST_EXACT = 600
"""How many intervals are worked out exactly. That takes memory by their number squared."""

LONGEST_STEP, SMALLEST_STEP = 2.0, 1e-6
MOST_STEPS = 200

Floats = NDArray[np.float64]
Places = NDArray[np.intp]


class _Pairs(NamedTuple):
    size: int
    first: Places
    second: Places
    points: Floats
    """The first's, a tie counting half."""
    meetings: Floats

    @classmethod
    def of(cls, entrants: int, totals: Sequence[PairTotals]) -> Self:
        """The totals, and for each entrant a tie with an imagined average one, who comes last.

        Without that tie, an entrant that has won everything would have no finite rating.
        """
        ties = [(entrant, entrants, 0, 1, 0) for entrant in range(entrants)]
        first, second, ahead, level, behind = np.array([*totals, *ties]).T.copy()
        return cls(entrants + 1, first, second, ahead + level / 2, 1.0 * (ahead + level + behind))

    def chances(self, strengths: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(strengths[self.second] - strengths[self.first])))

    def information(self, strengths: Floats) -> Floats:
        """How much each pair's meetings tell. Level opponents tell the most."""
        chances = self.chances(strengths)
        return self.meetings * chances * (1 - chances)

    def by_entrant(self, for_first: Floats, for_second: Floats) -> Floats:
        sums = np.bincount(self.first, for_first, self.size)
        return np.asarray(sums + np.bincount(self.second, for_second, self.size))


def fit(
    entrants: int, totals: Sequence[PairTotals], *, anchor: int, seats: int, exact: Sequence[int]
) -> list[Estimate | None]:
    """By entrant; None for one with no result. The intervals of `exact` are never approximated."""
    pairs = _Pairs.of(entrants, totals)
    strengths = _strengths(pairs)
    information = pairs.information(strengths)
    own_variances = 1 / pairs.by_entrant(information, information)
    variances = _variances(pairs, information, own_variances, [anchor, *exact])
    # One seat's comparisons share its luck. A place among n has this many times their variance.
    shared_luck = (seats + 1) / 3
    ratings = ANCHOR_RATING + ELO_PER_LOG_ODDS * (strengths - strengths[anchor])
    margins = Z_95 * ELO_PER_LOG_ODDS * np.sqrt(shared_luck * np.array([variances, own_variances]))
    rows = np.vstack([ratings, margins]).T.round(1).tolist()
    has_played = pairs.by_entrant(pairs.meetings, pairs.meetings) > 1
    return [Estimate(*rows[e]) if has_played[e] else None for e in range(entrants)]


def schedule_corrections(entrants: int, totals: Sequence[PairTotals]) -> list[float]:
    """By entrant, what to add to its score to allow for the strength of the opponents it met.

    That is its expected score against the whole field, less that against those opponents.
    Entrants with no result are left out of the field, and get 0.
    """
    pairs = _Pairs.of(entrants, totals)
    strengths, meetings = _strengths(pairs), pairs.meetings * (pairs.second < entrants)
    chances, played = pairs.chances(strengths), pairs.by_entrant(meetings, meetings)
    expected = pairs.by_entrant(meetings * chances, meetings * (1 - chances))
    (present,) = played.nonzero()
    against_all = 1 / (1 + np.exp(strengths[present] - strengths[present, None]))
    corrections = np.zeros(entrants)
    # An entrant's chance against itself, a half, is taken out of its sum.
    against_field = (against_all.sum(axis=1) - 0.5) / (len(present) - 1)
    corrections[present] = against_field - expected[present] / played[present]
    # `verify` compares these, and the last bits of a fit differ between processors.
    return list(map(float, corrections.round(4)))


def _strengths(pairs: _Pairs) -> Floats:
    """The likeliest strengths, in log odds, by Newton's method."""
    strengths = np.zeros(pairs.size)
    for _ in range(MOST_STEPS):
        surprise = pairs.points - pairs.meetings * pairs.chances(strengths)
        step = _solve(pairs, pairs.information(strengths), pairs.by_entrant(surprise, -surprise))
        if (length := np.abs(step).max()) < SMALLEST_STEP:
            break
        strengths += step * min(1, LONGEST_STEP / length)
    return strengths


def _solve(pairs: _Pairs, information: Floats, gradient: Floats) -> Floats:
    """Roughly Newton's step, by conjugate gradients, as those need no matrix of all entrants."""
    diagonal = pairs.by_entrant(information, information)
    step, rest = np.zeros(pairs.size), gradient
    direction = rest / diagonal
    size = float(rest @ direction)
    enough = max(size * 1e-4, 1e-16)
    for _ in range(pairs.size):
        if size <= enough:
            break
        pulls = information * (direction[pairs.first] - direction[pairs.second])
        effect = pairs.by_entrant(pulls, -pulls)
        length = size / (direction @ effect)
        step, rest = step + length * direction, rest - length * effect
        size, before = float(rest @ (rest / diagonal)), size
        direction = rest / diagonal + size / before * direction
    return step


def _variances(pairs: _Pairs, information: Floats, own: Floats, exact: Sequence[int]) -> Floats:
    """Of each strength less that of the first in `exact`.

    The newest entrants join `exact` while there is room. The others are taken as one pool, each
    adding its own variance to the pool's.
    """
    newest_first = range(pairs.size - 2, -1, -1)
    kept = list(dict.fromkeys([*exact, *newest_first]))[: max(MOST_EXACT, len(exact))]
    pool = len(kept)
    groups = np.full(pairs.size, pool)
    groups[kept] = range(pool)
    links = np.zeros((pool + 1, pool + 1))
    np.add.at(links, (groups[pairs.first], groups[pairs.second]), information)
    links += links.T
    precision = np.diag(links.sum(axis=1)) - links
    by_group = np.append(0, np.linalg.inv(precision[1:, 1:]).diagonal())
    return np.asarray(by_group[groups] + own * (groups == pool))
