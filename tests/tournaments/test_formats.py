"""What holds for every format, field size and seat count."""

from collections import Counter
from math import comb
from random import Random

import pytest

from tests.tournaments.simulated import begin, luck, play, play_leg
from tournaments.formats import FORMATS
from tournaments.formats.schedule import Plan

every_format = pytest.mark.parametrize("name", FORMATS)
every_seat_count = pytest.mark.parametrize("seats", range(2, 7))


def field_sizes(name, seats):
    fewest = FORMATS[name](Plan(entrants=0, seats=seats, rotations=1)).fewest_entrants()
    sizes = range(fewest, 41)
    if name == "round_robin":  # larger tables have too many combinations to play them all here
        return [n for n in sizes if seats == 2 or comb(n, seats) <= 130]
    return sizes


@pytest.mark.slow
@every_format
@every_seat_count
def test_every_field_is_seated_fairly_and_comes_to_an_end(name, seats):
    for entrants in field_sizes(name, seats):
        format = begin(name, entrants, seats)
        announced = format.total_matches()
        rotations = play(format, luck(entrants))

        labels = [label for rotation in rotations for label in rotation.labels()]
        assert len(set(labels)) == len(labels) == announced == format.total_matches()
        seats_taken = Counter(
            pair
            for rotation in rotations
            for each in rotation.lineups()
            for pair in enumerate(each)
        )
        for rotation in rotations:
            table = rotation.entrants
            assert len(set(table)) == (2 if name == "gauntlet" else len(table))
            assert 2 <= len(table) <= seats if name == "knockout" else len(table) == seats
            assert all(Counter(s) == Counter(table) for s in zip(*rotation.lineups(), strict=True))
        if name != "knockout":
            assert all(seats_taken[0, e] == count for (_, e), count in seats_taken.items())
        check_byes(format.draws.legs, seats)


def check_byes(legs, seats):
    """Nobody has a second one before all in the round have had one."""
    byes = Counter()
    for leg in legs:
        seated = [entrant for table in leg.tables for entrant in table]
        assert set(seated).isdisjoint(leg.byes)
        assert len(leg.byes) < seats
        assert all(byes[resting] <= byes[other] for resting in leg.byes for other in seated)
        byes.update(leg.byes)


@pytest.mark.parametrize("name", ["swiss", "knockout", "gauntlet"])
@every_seat_count
def test_it_ends_whoever_leaves_and_never_draws_them_again(name, seats):
    rng = Random(seats)
    for entrants in [seats, seats + 1, 7, 9, 12]:
        format = begin(name, entrants, seats, rotations=12 if name == "gauntlet" else 1)
        while format.draws.open_leg:
            for entrant in rng.sample(range(entrants), rng.randrange(3)):
                format.draws.depart(entrant, disqualified=rng.random() < 0.5)
            play_leg(format, luck(rng.random()))
            if leg := format.draws.open_leg:
                assert all(format.draws.gone.isdisjoint(t) for t in [*leg.tables, leg.byes])
        assert len(format.rank_keys()) == len(format.columns()) == entrants


@every_format
def test_a_schedule_can_be_taken_up_at_any_point(name):
    format = begin(name, entrants=7, seats=3, rotations=3)
    leg = format.draws.open_leg
    whole = list(format.schedule(leg))

    for start in range(len(whole) + 1):
        assert list(format.schedule(leg, start)) == whole[start:]
