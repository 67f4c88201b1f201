from collections import Counter
from itertools import combinations, islice
from uuid import uuid4

from tests.tournaments.simulated import begin, luck, play
from tournaments.formats.schedule import ScheduledRotation


def test_every_combination_plays_a_rotation_before_any_plays_its_next():
    rotations = play(begin("round_robin", entrants=5, seats=3, rotations=2), luck(0))

    tables = list(combinations(range(5), 3))
    assert rotations == [
        ScheduledRotation(0, n, r, table) for r in (0, 1) for n, table in enumerate(tables)
    ]


def test_rotations_go_through_every_order_round_the_table():
    rotations = play(begin("round_robin", entrants=4, seats=4, rotations=6), luck(0))

    lineups = Counter(tuple(lineup) for rotation in rotations for lineup in rotation.lineups())
    assert len(lineups) == lineups.total() == 24


def test_a_huge_schedule_is_not_written_down():
    format = begin("round_robin", entrants=1000, seats=6)

    first = islice(format.schedule(format.draws.open_leg), 2)
    assert [rotation.entrants[-1] for rotation in first] == [5, 6]


def test_duplicate_deals_give_a_rotation_the_seed_of_its_first_match():
    rotation = ScheduledRotation(0, 0, 0, (0, 1, 2))
    fresh, duplicate = (
        [scheduled.seed for scheduled in rotation.matches(uuid4(), "example", duplicate=duplicate)]
        for duplicate in (False, True)
    )

    assert len(set(fresh)) == 3
    assert duplicate == [fresh[0]] * 3
