import hmac
from collections import Counter
from itertools import permutations, product
from math import factorial

import pytest

from games.engine.seating import match_seed, seatings

every_table = pytest.mark.parametrize("table", ["ab", "abc", "abcd", "abcde", "abcdef"])


def full_cycle(table, first=0):
    rotations = range(first, first + factorial(len(table) - 1))
    return [seating for rotation in rotations for seating in seatings(table, rotation)]


@every_table
@pytest.mark.parametrize("rotation", [0, 1, 1000])
def test_in_a_rotation_everyone_takes_every_seat_once(table, rotation):
    taken = [place for seating in seatings(table, rotation) for place in enumerate(seating)]

    assert sorted(taken) == list(product(range(len(table)), table))


@every_table
@pytest.mark.parametrize("first", [0, 7])
def test_successive_rotations_go_through_every_order_before_repeating_one(table, first):
    assert sorted(map(tuple, full_cycle(table, first))) == list(permutations(table))


@every_table
def test_the_first_player_is_followed_by_each_other_in_turn(table):
    stateful = Counter(seatings(table, rotation)[0][1] for rotation in range(len(table) - 1))

    assert stateful == Counter(table[1:])


def test_the_published_match_seed():
    expected = "42030ffa8c0c02c9136c94b1e84d11c39d364cc3d756820869717d89e4905f4e"

    assert match_seed("example", 0, 0, 0, 0) == expected


def test_the_match_seed_signs_round_table_rotation_and_match_in_that_order():
    expected = hmac.new("blåbær".encode(), b"1:2:3:4", "sha256").hexdigest()

    assert match_seed("blåbær", round=1, table=2, rotation=3, match=4) == expected
