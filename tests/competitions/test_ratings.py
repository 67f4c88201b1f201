"""The fit and the choice of matches, on simulated results."""

import math
from random import Random
from statistics import mean

import pytest

from benchmarks.statistics_ladder import Field, ladder
from tournaments.formats.estimate import Estimate
from tournaments.formats.matchmaking import Contender, Matchmaker, Need, needs_of
from tournaments.standings import bradley_terry
from tournaments.standings.pairs import PairCounts


def fit(entrants, totals, seats=2):
    return bradley_terry.fit(entrants, totals, anchor=0, seats=seats, exact=[])


def test_three_wins_in_four_are_191_elo():
    anchor, bot = fit(2, [(0, 1, 25_000, 0, 75_000)])
    assert (anchor.rating, anchor.margin, bot.rating) == (1000, 0, 1190.8)
    error = 400 / math.log(10) / math.sqrt(100_000 * 0.25 * 0.75)
    assert bot.margin == round(1.96 * error, 1)


def test_winning_or_losing_everything_is_finite():
    _, best, worst, unplayed = fit(4, [(0, 1, 0, 0, 5000), (0, 2, 5000, 0, 0)])
    assert 2000 < best.rating < 3000
    assert (best.rating - 1000, unplayed) == (pytest.approx(1000 - worst.rating), None)
    assert math.isfinite(best.margin)


def test_the_order_of_matches_plays_no_part():
    rng = Random(1)
    matches = [(rng.sample(range(6), 3), rng.choices([1, 2, 3], k=3)) for _ in range(500)]

    def estimates(order):
        counts = PairCounts()
        for lineup, places in order:
            counts.add(lineup, places)
        return fit(6, counts.totals(), seats=3)

    assert estimates(matches) == estimates(reversed(matches))


def test_old_versions_intervals_are_near_the_exact_ones(monkeypatch):
    field = Field("old", 2)
    field.play_until(field.random_tables, lambda: field.has_played(300))
    exact = field.estimates()
    monkeypatch.setattr(bradley_terry, "MOST_EXACT", 5)
    assert [e.margin for e in field.estimates()] == pytest.approx(
        [e.margin for e in exact], rel=0.1
    )


@pytest.mark.parametrize("seats", [2, 4])
def test_a_simulated_ladder_orders_its_bots_and_covers_the_truth(seats):
    """A few fields, so the bounds are loose. `benchmarks.statistics_ladder` plays hundreds."""
    fields = [ladder(seed, seats) for seed in range(3)]
    assert mean(map(Field.wrong_order, fields)) < 0.06
    assert mean(map(Field.coverage, fields)) > 0.85


def contender(entrant, rating, margin, **fields):
    return Contender(entrant=entrant, estimate=Estimate(rating, margin, margin), **fields)


def test_the_new_come_first_then_the_rough_then_the_close_and_the_sure_rest():
    field = [
        contender(0, 600, 20),
        contender(1, 1000, 20),
        contender(2, 1005, 10),
        contender(3, 1500, 80),
        Contender(entrant=4),
        contender(5, 2000, 200, seconds=3600),
    ]
    assert [(each.entrant, need) for each, need in needs_of(field).items()] == [
        (4, Need.FIRST_RATING),
        (3, Need.ROUGH_RATING),
        (1, Need.SURE_RANK),
    ]


def test_a_rank_is_settled_against_neighbours_who_are_not_slow():
    field = [contender(n, 1000 + 10 * n, 5, matches=100) for n in range(20)]
    field[10] = contender(10, 1100, 20, matches=100)
    field[11] = contender(11, 1110, 5, matches=100, seconds=500)
    matchmaker = Matchmaker(contenders=field, anchor=field[0], seats=2, rng=Random(1))

    (batch,) = matchmaker.next_batches(set())

    assert set(batch.tables) <= {(10, 8), (10, 9), (10, 12)}
