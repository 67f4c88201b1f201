import pytest

from games.engine.ranking import places


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([7, 2, 9], [2, 1, 3]),
        ([5, 5, 9], [1, 1, 3]),
        ([9, 4, 1, 4], [4, 2, 1, 2]),
        ([3, 3, 3], [1, 1, 1]),
        ([(1, 0), (0, 9)], [2, 1]),
    ],
)
def test_the_lowest_key_is_first_and_a_tie_leaves_a_gap_after_it(keys, expected):
    assert places(keys) == expected


def test_a_large_field_is_ranked_without_comparing_every_pair():
    comparisons = []

    class Key(int):
        def __eq__(self, other):
            comparisons.append(other)
            return int(self) == int(other)

        def __lt__(self, other):
            comparisons.append(other)
            return int(self) < int(other)

    assert places([Key(key) for key in range(1000, 0, -1)]) == list(range(1000, 0, -1))
    assert len(comparisons) < 25_000
